"""Kills the bot at random moments under load, and checks everything after each restart.

python -m benchmarks.crashes
"""

import asyncio
import random
import signal
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import trange

from benchmarks.fake_discord import FakeDiscord
from benchmarks.fake_payloads import BOT_ID
from benchmarks.running_bot import RunningBot, schedule_daily, until

KILLS = 100
CLUBS_PER_KILL = 2
KEPT_MESSAGES = 6  # older ones are deleted, so that each reconciliation stays short
EMOJI = ("👍", "👍🏽")


async def crash_test(folder: Path, kills: int, seed: int) -> list[str]:
    """Gives what went wrong. Nonces are not honoured, as if every restart took long."""
    rng, faults = random.Random(seed), []
    async with FakeDiscord(1 + kills * CLUBS_PER_KILL) as fake:
        fake.honour_nonces = False
        bot, daily_posts = RunningBot(fake, folder), Counter[int]()
        try:
            await bot.restart()
            for kill in trange(kills, desc="kills"):
                clubs = range(1 + kill * CLUBS_PER_KILL, 1 + (kill + 1) * CLUBS_PER_KILL)
                load = asyncio.create_task(_load(fake, clubs, rng))
                await asyncio.sleep(rng.uniform(0.02, 0.7))
                await bot.stop(signal.SIGKILL)
                await asyncio.sleep(0.1)  # members go on voting while it is down
                load.cancel()
                await bot.restart()
                await until(lambda: not _query(folder, _UNDELIVERED))
                faults += [
                    f"Kill {kill + 1}: {fault}" for fault in _check(fake, folder, daily_posts)
                ]
                _tidy(fake, daily_posts)
        finally:
            await bot.stop(signal.SIGKILL)
    return faults


_UNDELIVERED = """
    SELECT 1 FROM schedules
    WHERE guild_id NOT IN (SELECT guild_id FROM deliveries GROUP BY 1 HAVING min(finished))
"""


async def _load(fake: FakeDiscord, clubs: range, rng: random.Random) -> None:
    waiting = list(clubs)
    while True:
        if waiting and rng.random() < 0.2:
            await schedule_daily(fake, waiting.pop(), ladder=True)
        if rng.random() < 0.05:
            await fake.slash("set", user=rng.randrange(1, 1000), board="moon-2016")
        for message in rng.choices(list(fake.messages.values()), k=5) if fake.messages else ():
            await fake.react(
                message,
                rng.randrange(1, 8),
                rng.choice(EMOJI),
                rng.random() < 0.6,
                rng.random() < 0.1,
            )
        await asyncio.sleep(0.005)


def _check(fake: FakeDiscord, folder: Path, deleted_posts: Counter[int]) -> list[str]:
    faults = []
    if _query(folder, "PRAGMA integrity_check") != [("ok",)]:
        faults.append("the database fails its integrity check")
    posted = {
        each for (each,) in _query(folder, "SELECT message_id FROM posts")
    } & fake.messages.keys()
    sql = "SELECT message_id, emoji, burst, user_id FROM reactions JOIN posts ON id = post_id"
    stored = {row for row in _query(folder, sql) if row[0] in posted}
    real = {
        (message_id, *kind, user)
        for message_id in posted
        for kind, users in fake.messages[message_id].reactions.items()
        for user in users - {BOT_ID}
    }
    if stored != real:
        faults.append(f"{len(stored ^ real)} votes differ from the reactions")
    for (channel_id,) in _query(folder, "SELECT channel_id FROM schedules"):
        daily = [each.id for each in fake.messages.values() if each.channel_id == channel_id]
        days = _query(
            folder, f"SELECT DISTINCT day FROM deliveries WHERE channel_id = {channel_id}"
        )
        if len(daily) + deleted_posts[channel_id] != 3 * len(days) or not posted.issuperset(daily):
            faults.append(f"a ladder of three has {len(daily)} messages, or one is not recorded")
    return faults


def _tidy(fake: FakeDiscord, deleted_posts: Counter[int]) -> None:
    for message_id in sorted(fake.messages)[:-KEPT_MESSAGES]:
        deleted_posts[fake.messages.pop(message_id).channel_id] += 1


def _query(folder: Path, sql: str) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(folder / "cruxbot.sqlite3")) as database:
        return database.execute(sql).fetchall()


def main() -> None:
    with TemporaryDirectory() as folder:
        faults = asyncio.run(crash_test(Path(folder), KILLS, seed=1))
    print(f"{KILLS} kills, {len(faults)} faults.", *faults, sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
