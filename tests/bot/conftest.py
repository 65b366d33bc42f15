from types import SimpleNamespace

import discord
import pytest

from bot.app import App
from bot.client import Cruxbot
from db import votes


@pytest.fixture
def simcord_bot(engine, db):
    return Cruxbot(App(engine, db))


@pytest.fixture
def data_set(db):
    async def read():
        return [row async for row in votes.data_set(db)]

    return read


@pytest.fixture
async def club(simcord_env, engine, db, data_set, caplog):
    """The real bot in a simulated server, with an admin and three members."""
    env, guild = simcord_env, simcord_env.create_guild()
    env.settle_timeout = 20
    managers = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
    yield SimpleNamespace(
        env=env,
        guild=guild,
        wall=guild.create_text_channel("wall"),
        admin=guild.add_member(env.create_user("admin"), roles=[managers]),
        members=[guild.add_member(env.create_user(f"member{n}")) for n in range(3)],
        restart=lambda: env.restart_bot(Cruxbot(App(engine, db))),
        data_set=data_set,
    )
    _ = env.errors  # simcord counts refusals as errors too; the bot logs only real ones
    assert not [r for r in caplog.get_records("call") if r.levelname == "ERROR"]
