"""The real `cruxbot run`, as an operator starts, stops and loses it."""

import asyncio
import signal

import pytest

from benchmarks.crashes import crash_test
from benchmarks.fake_discord import FakeDiscord, Fault
from benchmarks.running_bot import TOKEN, RunningBot, until
from inference.weights import SHIPPED
from services import upkeep
from tests.support import BRAJ, json_lines


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake


async def test_a_day_in_the_life(fake, settings, cruxbot, tmp_path):
    async with RunningBot(fake, settings.data_dir, log_level="debug", finetune_days="7") as bot:
        assert "https://discord.com/oauth2/authorize" in bot.log
        await until(settings.heartbeat.exists)
        assert cruxbot("health").exit_code == 0
        assert "already running" in cruxbot("restore", SHIPPED / "gpt.safetensors").stderr

        second = RunningBot(fake, settings.data_dir)
        await second.start()
        assert await second.stop(None) == 1 and "Another bot is already running" in second.log

        graded = await fake.slash("grade", climb=BRAJ)
        await graded.answered
        fake.connected.clear()
        await fake.signal({"op": 7})  # Discord asks for a resume
        await asyncio.wait_for(fake.connected.wait(), 30)
        await fake.react(graded.message, 1, "👍")

        bot.log = bot.log.replace("Votes are reconciled", "")
        graded.message.reactions["✅", False].add(2)  # its event is lost with the session
        await fake.signal({"op": 9, "d": False})
        await bot.logged("Votes are reconciled")
        await bot.logged("not adopted; it needs")

        tuned = settings.tuned_dir / "partial"
        tuned.mkdir(parents=True)
        (tuned / "grader.safetensors").write_bytes(b"damaged")
        tuned.rename(settings.tuned_dir / "000001")
        await bot.logged("Using the base weights")

        assert await upkeep.export(settings, tmp_path / "votes.jsonl") == 1
        (row,) = json_lines((tmp_path / "votes.jsonl").read_text())
        assert (row["likes"], row["sends"]) == (1, 1)
        assert cruxbot("backup", "copy.sqlite3").exit_code == 0

        in_hand = [await fake.slash("set", user=user, model="ddpm") for user in range(1, 4)]
        await until(lambda: all(each.acknowledged_at for each in in_hand))
        assert await bot.stop(signal.SIGTERM) == 0
    assert all(len(each.message.reactions) == 6 for each in in_hand)
    assert TOKEN not in bot.log and "Traceback" not in bot.log
    assert cruxbot("health").exit_code == 1
    assert await upkeep.export(settings, tmp_path / "votes.jsonl") == 4
    assert cruxbot("restore", "copy.sqlite3").exit_code == 0
    assert await upkeep.export(settings, tmp_path / "votes.jsonl") == 1


async def test_a_rejected_token_is_one_sentence(fake, settings):
    fake.faults.append(Fault("GET", "/users/@me", 401))
    bot = RunningBot(fake, settings.data_dir)
    await bot.start()
    assert await bot.stop(None) == 1
    assert "Discord rejected DISCORD_TOKEN" in bot.log
    assert TOKEN not in bot.log and "Traceback" not in bot.log


async def test_kills_under_load_lose_and_double_nothing(settings):
    assert await crash_test(settings.data_dir, kills=2, seed=0) == []
