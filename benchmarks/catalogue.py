"""Imports a generated catalogue while the bot answers, then times look-ups and image reading.

python -m benchmarks.catalogue [CLIMBS [SCREENSHOT ...]]
"""

import asyncio
import os
import random
import sqlite3
import sys
import time
from contextlib import closing, suppress
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.fake_discord import FakeDiscord
from benchmarks.running_bot import RunningBot
from benchmarks.timing import fresh_climbs, machine, seconds_each, spread
from boards.climb import Climb
from boards.grades import font
from boards.registry import find_board
from services import finding
from services.engine import Engine, use_one_thread
from services.profiles import HomeWall, Profile
from services.reading import suggest
from services.settings import Settings
from sources.images import read_image
from training.evaluation.tables import Figures, table

BOARD = find_board("kilter-original")
HOME = HomeWall(BOARD, BOARD.default_wall, 40)
ANGLES = (20, 30, 45, 50)  # besides 40
QUERIES = 200


def write_snapshot(path: Path, climbs: list[Climb], count: int, rng: random.Random) -> list[str]:
    """Generated climbs with one hold changed, at two angles each. Gives some of their names."""
    syllables = [a + b for a in "bcdfghklmnprstvw" for b in ("a", "e", "i", "o", "u", "ar", "en")]
    words = ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(count // 5)]
    popularity = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    frames, names = [(climb.frames, set(climb.hold_ids)) for climb in climbs], []
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000;
            CREATE TABLE board_climbs (uuid PRIMARY KEY, board_type, layout_id, setter_username,
                name, description, frames_count, frames, is_draft, is_listed) WITHOUT ROWID;
            CREATE TABLE board_climb_stats (board_type, climb_uuid, angle, ascensionist_count,
                difficulty_average, display_difficulty, benchmark_difficulty, quality_average,
                PRIMARY KEY (board_type, climb_uuid, angle)) WITHOUT ROWID;
        """)
        for number in range(count):
            uuid, (text, used), extra = (
                f"{rng.getrandbits(128):032x}",
                rng.choice(frames),
                rng.randint(1090, 1390),
            )
            name = " ".join(rng.choices(words, cum_weights=popularity, k=rng.randint(1, 4)))
            names += [name] * (number < QUERIES)
            row = (uuid, name, text if extra in used else f"{text}p{extra}r13")
            db.execute(
                "INSERT INTO board_climbs VALUES (?, 'kilter', 1, 's', ?, '', 1, ?, 0, 1)", row
            )
            for angle in (40, rng.choice(ANGLES)):
                grade = rng.triangular(10, 30, 19)
                stats = (
                    uuid,
                    angle,
                    int(rng.paretovariate(0.8)) % 10**6,
                    grade,
                    grade if rng.random() < 0.01 else None,
                    rng.uniform(1, 5),
                )
                db.execute(
                    "INSERT INTO board_climb_stats VALUES ('kilter', ?, ?, ?, ?, 0, ?, ?)", stats
                )
    return names


async def import_beside_bot(snapshot: Path, folder: Path, climb: Climb) -> Figures:
    async with FakeDiscord() as fake, RunningBot(fake, folder):
        start, peak, answers = time.perf_counter(), 0, list[float]()
        environment = os.environ | {"CRUXBOT_DATA_DIR": str(folder), "TQDM_DISABLE": "1"}
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "cli", "import", snapshot, env=environment
        )
        while process.returncode is None:
            exchange = await fake.slash("grade", len(answers) + 1, climb=climb.frames)
            answers.append(await exchange.answered - exchange.sent_at)
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            await asyncio.sleep(0.2)
        print(f"Import: {time.perf_counter() - start:.0f} s and at most {peak / 1e6:.0f} MB.")
    return spread(answers)


def look_ups(
    engine: Engine, names: list[str], climbs: list[Climb], rng: random.Random
) -> dict[str, Figures]:
    def find(options: finding.FindOptions) -> None:
        finding.find(engine.models, finding.read_query(engine, options, Profile((HOME,))), 10)

    def grade() -> str:
        return font(rng.randint(12, 28))

    def holds(climb: Climb, count: int) -> str:
        return " ".join(map(str, rng.sample(climb.hold_ids, count)))

    typed = {
        "as it is typed": [name[: rng.randint(1, len(name))] for name in names],
        "with a typo": [name[:2] + "x" + name[3:] for name in names],
    }
    some = climbs[:QUERIES]
    searches = {
        "by grade": [finding.FindOptions(grade=grade(), angle=rng.choice(ANGLES)) for _ in some],
        "benchmarks on a small wall": [
            finding.FindOptions(grade=grade(), size="14", benchmark=True, quality=4) for _ in some
        ],
        "by holds": [
            finding.FindOptions(
                grade=grade(), using=holds(c, rng.randint(1, 2)), avoiding=holds(climbs[-1], 2)
            )
            for c in some
        ],
        "similar": [finding.FindOptions(similar=climb.frames) for climb in some],
        "sandbags": [finding.FindOptions(grade=grade(), sandbags=True) for _ in some],
    }
    rows = {
        f"Autocomplete {kind}": spread(
            seconds_each(lambda text: suggest(engine, text, [BOARD], 25), texts)
        )
        for kind, texts in typed.items()
    }
    return rows | {
        f"Find {kind}": spread(seconds_each(find, each)) for kind, each in searches.items()
    }


def main(count: str = "300000", *screenshots: str) -> None:
    use_one_thread()
    rng, climbs = random.Random(0), fresh_climbs(BOARD)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        names = write_snapshot(folder / "snapshot.db", climbs, int(count), rng)
        rows = {
            "/grade during the import": asyncio.run(
                import_beside_bot(folder / "snapshot.db", folder, climbs[0])
            )
        }
        rows |= look_ups(Engine(Settings(data_dir=folder)), names, climbs, rng)
    if screenshots:
        rows["Reading a screenshot"] = spread(
            seconds_each(read_image, [Path(each).read_bytes() for each in screenshots])
        )
    print(machine(), table(f"{int(count):,} climbs", "Request", rows), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
