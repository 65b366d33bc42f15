"""What simcord cannot show, with the real client against a fake Discord on the loopback address."""

import asyncio
import gzip
import json
import re
import threading
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import discord
import jsonschema
import pytest
import yarl

from benchmarks.fake_discord import FakeDiscord, Fault
from benchmarks.fake_payloads import channel_of
from benchmarks.running_bot import until
from bot import pacing, workers
from bot.app import App
from bot.client import Cruxbot
from db import clubs, posts, reactions, schedules
from db.schedules import Schedule
from services.profiles import HomeWall, save_wall
from tests.support import BRAJ, SHARED, needs_shared

LATER = datetime(2099, 3, 3, 12, tzinfo=UTC)  # a Tuesday


@pytest.fixture
async def fake(monkeypatch):
    async with FakeDiscord(guilds=2) as fake:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{fake.port}/api/v10")
        gateway = yarl.URL(f"ws://127.0.0.1:{fake.port}/")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        monkeypatch.setattr(pacing, "PER_SECOND", 2000)
        monkeypatch.setattr(pacing, "RETRY_SECONDS", (0, 0))
        yield fake


@pytest.fixture
def running(fake, engine, db, caplog):
    caplog.set_level("INFO", "bot")

    @asynccontextmanager
    async def run():
        caplog.clear()
        async with Cruxbot(App(engine, db)) as bot:
            bot._connection.guild_ready_timeout = 0.05
            connection = asyncio.create_task(bot.start("token"))
            await until(lambda: "reconciled" in caplog.text or connection.done())
            try:
                yield bot
            finally:
                await bot.close()
                await connection

    return run


async def answered(exchange):
    exchange = await exchange
    await asyncio.wait_for(exchange.answered, 30)
    return exchange.message


async def posted(fake, bot, **options):
    message = await answered(fake.slash("grade", climb=BRAJ, **options))
    await bot.app.in_hand.wait()
    return message


async def schedule(db, guild_id, **changes):
    await save_wall(
        db, guild_id, clubs.CLUB, HomeWall.read("moon-2016", None, None, 40, True), True
    )
    usual = Schedule(guild_id, channel_of(guild_id), 9 * 60, "UTC", 0b1111111, 18, 22, recap=False)
    await schedules.save_schedule(db, usual._replace(**changes))


async def tick(bot, now):
    await bot.postman.tick(now)
    await bot.postman.wait()


async def test_reconciliation_finds_additions_and_removals_past_a_hundred(fake, running, data_set):
    async with running() as bot:
        message, doomed = await posted(fake, bot), await posted(fake, bot, angle=20)
        for user, emoji in ((1, "👍"), (2, "✅"), (3, "👎")):
            await fake.react(message, user, emoji)
        await fake.react(doomed, 1, "✅")
        await posted(fake, bot, angle=30)  # events come in order, so those before it have arrived
        await bot.app.ledger.flush()
    await until(lambda: not fake.connected.is_set())
    for user in range(10, 240):
        await fake.react(message, user, "👍🏿" if user % 5 == 0 else "👍")
    await fake.react(message, 2, "✅", add=False)
    await fake.react(message, 4, "🎯", burst=True)
    del fake.messages[doomed.id]
    async with running():
        kept, deleted, _ = await data_set()
    assert [kept[name] for name in ("likes", "dislikes", "fair", "sends")] == [231, 1, 1, 0]
    assert deleted["sends"] == 1


async def test_super_reactions_and_clears(fake, running, data_set):
    async def likes_and_sends():
        await answered(fake.slash("help"))
        await bot.app.ledger.flush()
        (row,) = await data_set()
        return row["likes"], row["sends"]

    async with running() as bot:
        message = await posted(fake, bot)
        for burst in (False, True):
            await fake.react(message, 1, "👍", burst=burst)
        await fake.react(message, 1, "✅")
        await fake.react(message, 1, "👍", add=False)
        assert await likes_and_sends() == (1, 1)
        about = {"message_id": str(message.id), "channel_id": str(message.channel_id)}
        await fake.dispatch("MESSAGE_REACTION_REMOVE_EMOJI", about | {"emoji": {"name": "👍"}})
        assert await likes_and_sends() == (0, 1)
        await fake.dispatch("MESSAGE_REACTION_REMOVE_ALL", about)
        assert await likes_and_sends() == (0, 0)


async def test_a_vote_that_beats_the_database_is_kept(fake, running, data_set):
    async with running() as bot:
        async with bot.app.db.transaction():
            await fake.react(await answered(fake.slash("grade", climb=BRAJ)), 1, "👍")
            await answered(fake.slash("help"))
        await bot.app.in_hand.wait()
        await bot.app.ledger.flush()
        assert (await data_set())[0]["likes"] == 1


async def test_votes_wait_out_a_full_disk(fake, running, db, data_set):
    async with running() as bot:
        message = await posted(fake, bot)
        async with db.transaction() as connection:
            await connection.execute("PRAGMA max_page_count = 1")
        for user in range(1, 1001):
            await fake.react(message, user, "👍")
        await until(lambda: bot.app.ledger.failing)
        await answered(fake.slash("help"))
        async with db.transaction() as connection:
            await connection.execute("PRAGMA max_page_count = 100000")
        await bot.app.ledger.flush()
        assert (await data_set())[0]["likes"] == 1000


@pytest.mark.parametrize(
    ("zone", "minute", "start"),
    [
        ("America/New_York", 2 * 60 + 30, datetime(2099, 3, 7, 5, tzinfo=UTC)),  # 02:30 is skipped
        ("America/New_York", 60 + 30, datetime(2099, 10, 31, 4, tzinfo=UTC)),  # 01:30 comes twice
    ],
)
async def test_one_daily_post_a_day_across_daylight_saving(fake, running, db, zone, minute, start):
    async with running() as bot:
        await schedule(db, fake.guilds[0], zone=zone, minute=minute)
        for quarter in range(4 * 70):
            await tick(bot, start + timedelta(minutes=15 * quarter))
    days = [post.body["embeds"][0]["author"]["name"][:10] for post in fake.posts()]
    assert days == [str(start.date() + timedelta(days=n)) for n in range(3)]
    assert len({post.body["embeds"][0]["fields"][0]["value"] for post in fake.posts()}) == 3


@pytest.mark.parametrize(
    "fault",
    [
        Fault("POST", "/messages", 503, times=4),
        Fault("POST", "/messages", 503, after_effect=True),
        Fault("POST", "/messages", 0, after_effect=True),
        Fault("POST", "/messages", 429, times=2),
        Fault("PUT", "/reactions", 503, times=4),
    ],
)
async def test_the_daily_post_goes_out_once_despite_a_fault(fake, running, db, fault):
    fake.honour_nonces = False
    fake.faults.append(fault)
    async with running() as bot:
        await schedule(db, fake.guilds[0])
        for minute in range(3):
            await tick(bot, LATER + timedelta(minutes=minute))
    (post,) = fake.posts()
    assert not fault.times and len(post.reactions) == 6
    assert await posts.by_message(db, post.id)


async def test_a_post_that_was_sent_but_not_recorded_keeps_its_votes(fake, running, db, data_set):
    fake.faults += [
        Fault("POST", "/messages", 0, after_effect=True),
        Fault("GET", "/messages", 503, times=2),
    ]
    async with running() as bot:
        await schedule(db, fake.guilds[0])
        await tick(bot, LATER)
        (post,) = fake.posts()
        post.reactions["👍", False].add(1)
        await tick(bot, LATER + timedelta(minutes=1))
    assert len(fake.posts()) == 1 and (await data_set())[0]["likes"] == 1


async def test_downtime_posts_late_but_never_a_backlog(fake, running, db):
    fake.faults.append(Fault("POST", "/messages", 503, times=3))
    async with running() as bot:
        await schedule(db, fake.guilds[0])
        await tick(bot, LATER)
        await tick(bot, LATER + timedelta(days=1, hours=-4))
        assert fake.posts() == []
        await tick(bot, LATER + timedelta(days=3, hours=11))
    assert [post.body["embeds"][0]["author"]["name"][:10] for post in fake.posts()] == [
        "2099-03-06"
    ]


async def test_one_servers_trouble_is_its_own_and_setup_shows_it(fake, running, db):
    fake.faults.append(Fault("POST", str(channel_of(fake.guilds[0])), 403, 50013, times=99))
    async with running() as bot:
        for guild_id in fake.guilds:
            await schedule(db, guild_id)
        await tick(bot, LATER)
        await tick(bot, LATER + timedelta(minutes=1))
        shown = await answered(fake.slash("setup show"))
    assert (len(fake.posts(0)), len(fake.posts(1)), fake.faults[0].times) == (0, 1, 98)
    assert "lacks a permission" in shown.body["embeds"][0]["description"]


async def test_monday_has_one_recap_of_the_week_before(fake, running, db):
    async with running() as bot:
        message, monday = await posted(fake, bot), LATER - timedelta(days=1)
        sent = reactions.Change(
            reactions.Action.ADD, message.id, 7, "✅", False, 32, monday.timestamp() - 86_400
        )
        await reactions.apply_changes(db, [sent])
        await schedule(db, fake.guilds[0], weekdays=0b100, recap=True)
        for hours in (0, 1, 24):
            await tick(bot, monday + timedelta(hours=hours))
    _, recap = fake.posts()
    assert "<@7>" in recap.body["embeds"][0]["description"]
    assert recap.body["allowed_mentions"]["parse"] == []


async def test_an_outage_is_not_a_removal(fake, running, db, settings):
    async with running() as bot:
        for guild in (0, 1):
            await posted(fake, bot, guild=guild)
    removed = fake.guilds.pop()
    fake.unavailable = set(fake.guilds)
    async with running():
        rows = await db.rows("SELECT guild_id FROM clubs WHERE removed_at NOTNULL")
    assert rows == [(removed,)]


async def test_one_member_is_refused_and_cannot_starve_another(fake, running):
    async with running() as bot:
        gate = threading.Event()
        blocked = asyncio.create_task(bot.app.workers.in_background(gate.wait))
        flood = [
            await fake.slash("grade", user=1, climb=BRAJ)
            for _ in range(workers.MOST_PER_MEMBER + 5)
        ]
        other = await fake.slash("grade", user=2, climb=BRAJ)
        await until(lambda: all(each.acknowledged_at for each in (*flood, other)))
        gate.set()
        times = await asyncio.gather(*(each.answered for each in flood))
        await blocked
    refused = [each for each in flood if each.message.body.get("flags") == 64]
    assert len(refused) == 5
    assert sum(at < other.answered.result() for at in times) <= len(refused) + 1


async def test_an_expired_interaction_is_dropped_quietly(fake, running, caplog, data_set):
    fake.faults.append(Fault("POST", "/callback", 404, 10062))
    async with running() as bot:
        await fake.slash("set")
        await until(lambda: "expired" in caplog.text)
        await posted(fake, bot)
    assert "Traceback" not in caplog.text and len(await data_set()) == 1


@pytest.fixture
async def traffic(fake, running, db, catalogued):
    async with running() as bot:
        await schedule(db, fake.guilds[1], role_id=5, thread=True, ladder=True)
        await tick(bot, LATER)
        message = await answered(fake.slash("set", board="tension-1"))
        await bot.app.in_hand.wait()
        for action in ("detail:why", "making:", "felt:", "mirror:"):
            await answered(fake.click(message, f"crux:{action}"))
        for name in ("workout", "find", "privacy", "logbook", "help", "setup show"):
            await answered(fake.slash(name))
        await answered(fake.slash("grade", climb="".join(f"p{n}r13" for n in range(1100, 1160))))
        await answered(fake.slash("grade", climb="nonsense"))
        await bot.app.in_hand.wait()
    return [call for call in fake.calls if call.body]


def _walk(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _walk(inner)


async def test_what_is_sent_keeps_discords_limits(traffic):
    limits = {"content": 2000, "title": 256, "custom_id": 100, "label": 80, "url": 512, "nonce": 25}
    limits |= {"options": 25, "choices": 25, "components": 5, "fields": 25, "value": 1024}
    for call in traffic:
        for part in _walk(call.body):
            assert all(len(part.get(key) or "") <= most for key, most in limits.items()), part
            if "name" in part and "description" in part:
                assert len(part["name"]) <= 32 and len(part["description"]) <= 100
            if part.get("filename", "").startswith("picture"):
                assert 0 < len(part["description"]) <= 1024
            if "embeds" in part:
                assert not part["allowed_mentions"]["parse"]


@needs_shared
async def test_what_is_sent_fits_the_openapi_file(traffic):
    spec = json.loads(gzip.decompress((SHARED / "discord-openapi.json.gz").read_bytes()))
    for call in traffic:
        routes = [
            path
            for path in spec["paths"]
            if re.fullmatch(re.sub(r"{\w+}", "[^/@]+", path), call.path)
        ]
        operation = spec["paths"][routes[0]][call.method.lower()]
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        # discord.py sends ids as numbers, which Discord accepts though the file has strings.
        body = json.loads(re.sub(r'("id": |"roles": \[)(\d+)', r'\1"\2"', json.dumps(call.body)))
        errors = jsonschema.Draft202012Validator(
            schema | {"components": spec["components"]}
        ).iter_errors(body)
        assert jsonschema.exceptions.best_match(errors) is None, call.path


async def test_every_request_is_paced_as_it_is_sent_except_answers(fake, running, monkeypatch):
    turns = []

    async def acquire(limiter):
        turns.append(limiter)

    monkeypatch.setattr(pacing.AsyncLimiter, "acquire", acquire)
    fake.faults.append(Fault("PUT", "/reactions", 429, times=2))
    async with running() as bot:
        turns.clear()
        fake.calls.clear()
        await posted(fake, bot)
    reactions_sent = [call for call in fake.calls if "/reactions/" in call.path]
    assert len(turns) == len(reactions_sent) == 6 + 2 < len(fake.calls)
