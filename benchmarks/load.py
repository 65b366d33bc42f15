"""The real `cruxbot run` under load, on the fake Discord.

python -m benchmarks.load [burst] [reactions] [votes] [daily] [memory]
"""

import asyncio
import os
import random
import sqlite3
import sys
import time
from bisect import bisect_left
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.fake_discord import FakeDiscord, Fault
from benchmarks.fake_payloads import FIRST_GUILD, channel_of
from benchmarks.running_bot import RunningBot, until
from benchmarks.timing import machine
from boards.registry import all_boards
from db import schedules
from db.database import open_database
from services.settings import Settings

CLIMB = "p1086r15p1113r15p1145r12p1163r12p1186r13p1198r13p1254r13p1283r13p1353r14"
SERVERS = 2500


async def median_ms(fake: FakeDiscord, name: str, **options: str) -> float:
    times = []
    for _ in range(15):
        exchange = await fake.slash(name, random.randrange(1, 10**6), 0, **options)
        times.append(await exchange.answered - exchange.sent_at)
        await asyncio.sleep(0.2)
    return 1000 * median(times)


async def burst(folder: Path) -> str:
    async with FakeDiscord() as fake, RunningBot(fake, folder):
        start = time.perf_counter()
        asked = [await fake.slash("set", user, grade="6c") for user in range(1, 201)]
        last = max([await each.answered for each in asked]) - start
    pictures = sum(bool(each.message.files) for each in asked)
    acknowledged = max(each.acknowledged_at for each in asked) - start
    return (
        f"200 /set at once: all acknowledged in {acknowledged:.2f} s; "
        f"{pictures} pictures in {last:.1f} s."
    )


async def reactions(folder: Path, total: int = 20_000) -> str:
    async with FakeDiscord() as fake, RunningBot(fake, folder):
        post = await fake.slash("set")
        await post.answered
        start = time.perf_counter()
        for user in range(total):
            await fake.react(post.message, 1 + user, "👍")
        with closing(sqlite3.connect(Settings(data_dir=folder).database)) as db:
            await until(lambda: db.execute("SELECT count(*) FROM reactions").fetchone()[0] == total)
    return f"{total:,} reactions stored at {total / (time.perf_counter() - start):,.0f} a second."


async def votes(folder: Path) -> str:
    """Five million votes over 2,500 servers; the one that asks has 20,000."""
    path, times = Settings(data_dir=folder).database, []
    for filled in (False, True):
        if filled:
            with closing(sqlite3.connect(path)) as db:
                db.executescript(_FIVE_MILLION)
        async with FakeDiscord() as fake, RunningBot(fake, folder):
            found = {"grade": await median_ms(fake, "grade", climb=CLIMB)}
            times.append(
                found
                | {
                    name: await median_ms(fake, name)
                    for name in ("set", "leaderboard", "best", "logbook")
                }
            )
    start, peak = time.perf_counter(), 0
    environment = os.environ | {"CRUXBOT_DATA_DIR": str(folder)}
    export = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "cli", "export", folder / "out.jsonl", env=environment
    )
    while export.returncode is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(export.pid).memory_info().rss)
        await asyncio.sleep(0.1)
    compared = ", ".join(
        f"/{name} {before:.1f} and {times[1][name]:.1f}" for name, before in times[0].items()
    )
    return (
        f"Median ms with no votes and with five million: {compared}. "
        f"Export: {time.perf_counter() - start:.0f} s, {peak / 1e6:.0f} MB."
    )


_FIVE_MILLION = f"""
    PRAGMA cache_size = -500000;
    CREATE TEMP TABLE n AS
    WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r LIMIT 250000)
    SELECT i, {FIRST_GUILD} + iif(i < 1000, 0, 1 + i % {SERVERS - 1}) AS guild FROM r;
    INSERT OR IGNORE INTO clubs SELECT DISTINCT guild, NULL FROM n;
    INSERT INTO climbs SELECT 1000 + i, 'tension-1', 40, 'p' || i || 'r2' FROM n;
    INSERT INTO posts (id, guild_id, channel_id, message_id, climb_id, fingerprint, size, sets,
        name, shown, grader_version, created_at)
    SELECT 1000 + i, guild, 1, 1 + i, 1000 + i, i, 1, '8', 'Name', 14 + i % 12, '', 1 FROM n;
    INSERT INTO reactions
    SELECT 1000 + i, guild % 10000 * 100 + (i + j) % 60, 'e', 0, 1 << (i + j) % 6, 1
    FROM n, (SELECT i AS j FROM n LIMIT 20);
"""


async def daily(folder: Path) -> str:
    """Every server is due at the start. Some sends fail with a 429 or a 503."""
    async with FakeDiscord(SERVERS) as fake:
        async with open_database(Settings(data_dir=folder).database) as db:
            for guild in fake.guilds:
                await schedules.save_schedule(
                    db,
                    schedules.Schedule(
                        guild, channel_of(guild), 0, "UTC", 127, 16, 22, recap=False
                    ),
                )
        fake.faults += [
            Fault("POST", "7/messages", 429, times=10),
            Fault("POST", "3/messages", 503, times=10, after_effect=True),
        ]
        async with RunningBot(fake, folder):
            start = time.perf_counter()
            during = await median_ms(fake, "set")
            await until(
                lambda: sum("nonce" in each.body for each in fake.messages.values()) >= SERVERS, 600
            )
            sent = time.perf_counter() - start
            await asyncio.sleep(5)
    channels = [each.channel_id for each in fake.messages.values() if "nonce" in each.body]
    at = [call.at for call in fake.calls if call.path.startswith("/channels")]
    busiest = max(bisect_left(at, each + 1) - place for place, each in enumerate(at))
    return (
        f"{len(channels):,} daily posts to {len(set(channels)):,} servers in {sent:.0f} s, "
        f"with at most {busiest} requests in a second; /set took {during:.0f} ms meanwhile."
    )


async def memory(folder: Path, total: int = 20_000) -> str:
    """Each post is gone at its first reaction, or Discord's pace would make this take an hour."""
    rng, sizes = random.Random(0), []
    async with FakeDiscord() as fake, RunningBot(fake, folder) as bot:
        fake.faults.append(Fault("PUT", "/reactions", 404, 10008, times=total))
        for number in range(total):
            board, user = rng.choice(all_boards()).name, rng.randrange(1, 5000)
            mix: list[tuple[str, dict[str, object]]] = [
                ("set", {"board": board, "model": rng.choice(["gpt"] * 4 + ["vae", "ddpm"])}),
                ("grade", {"climb": CLIMB, "angle": 5 * rng.randrange(15)}),
                ("grade", {"climb": CLIMB, "show": rng.choice(["why", "chances", "angles"])}),
                ("grade", {"climb": f"nonsense {number}"}),
                ("map", {"board": board}),
                *((each, {}) for each in ("leaderboard", "logbook", "help", "privacy")),
            ]
            ((name, options),) = rng.choices(mix, [12, 20, 5, 15, 3, 15, 10, 10, 10])
            await (await fake.slash(name, user, 0, **options)).answered
            if (number + 1) % (total // 5) == 0:
                sizes.append(f"{bot.megabytes:.0f}")
                fake.forget()
    return f"MB after each fifth of {total:,} mixed commands: {', '.join(sizes)}."


def main(*names: str) -> None:
    print(machine())
    for scenario in (burst, reactions, votes, daily, memory):
        if not names or scenario.__name__ in names:
            with TemporaryDirectory() as folder:
                print(asyncio.run(scenario(Path(folder))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
