"""Climbs and files that tests share."""

import csv
import gzip
import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from boards.board import Role
from boards.climb import Climb
from boards.frames import read_frames
from boards.registry import find_board

SHARED = Path(__file__).parents[2] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not here")

KILTER, MOON = find_board("kilter-original"), find_board("moon-2016")
BRAJ = "p1086r15p1113r15p1145r12p1163r12p1186r13p1198r13p1254r13p1283r13p1353r14"
BRAJ_CLIMB = read_frames(BRAJ, [KILTER])
MOON_TEXT = "start: A5 hands: B8 E12 G15 finish: I18"
MOON_FRAMES = "p45r42p79r43p126r43p161r43p196r44"


def random_climb(board, rng, count=8):
    """Real holds from bottom to top, with no thought for whether it can be climbed."""
    on_wall = [hold for hold in board.holds if board.default_wall.has(hold)]
    holds = sorted(rng.sample(on_wall, count), key=lambda hold: hold.y)
    roles = [Role.START, *[Role.HAND] * (count - 2), Role.FINISH]
    if board.has_feet:
        roles[:2] = Role.FOOT, Role.START
    return Climb.of(board, zip((hold.id for hold in holds), roles, strict=True))


def uuid_of(number):
    return f"{number:032x}"


NAMES = ["Proj Braj", "Crème Brûlée", "B52", "Twin", "Twin", "@everyone **[x](http://a.example)**"]


def listed_climbs(count=60):
    """(uuid, name, frames, difficulty, ascents), the most climbed first."""
    rng = random.Random(0)
    climbs = [BRAJ_CLIMB, *(random_climb(KILTER, rng, 12) for _ in range(count - 1))]
    names = NAMES + [f"Filler {number}" for number in range(count)]
    return [
        (uuid_of(n + 1), names[n], climb.frames, 23 - n % 8, 1000 - n)
        for n, climb in enumerate(climbs)
    ]


def write_snapshot(path, climbs=None):
    """As Boardsesh writes them, with a draft, a hidden climb and a route besides."""
    climbs = climbs or listed_climbs()
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            CREATE TABLE board_climbs (uuid PRIMARY KEY, board_type, layout_id, setter_username,
                name, description, frames_count, frames, is_draft, is_listed, is_hidden, later)
                WITHOUT ROWID;
            CREATE TABLE board_climb_stats (board_type, climb_uuid, angle, ascensionist_count,
                difficulty_average, display_difficulty, benchmark_difficulty, quality_average);
        """)
        add = (
            "INSERT INTO board_climbs VALUES (?, 'kilter', 1, 'a_setter', ?, '', ?, ?, ?, 1, ?, 0)"
        )
        for uuid, name, frames, grade, ascents in climbs:
            db.execute(add, (uuid.upper(), name, 1, frames, 0, 0))
            stats = (uuid.upper(), ascents, grade, grade, grade if ascents % 2 else None, grade / 8)
            db.execute(
                "INSERT INTO board_climb_stats VALUES ('kilter', ?, 40, ?, ?, ?, ?, ?)", stats
            )
        db.executemany(
            add,
            [
                ("d", "Draft", 1, BRAJ, 1, 0),
                ("h", "Hidden", 1, BRAJ, 0, 1),
                ("r", "Route", 2, BRAJ, 0, 0),
            ],
        )
    return path


def write_data_folder(folder, board, climbs, grades):
    (folder / "climbs").mkdir(parents=True)
    with gzip.open(folder / "climbs" / f"{board.name}.csv.gz", "wt", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["frames", "angle", "difficulty", "ascents", "quality", "split"])
        for number, (climb, grade) in enumerate(zip(climbs, grades, strict=True)):
            writer.writerow([climb.frames, 40, grade, 20, 4, "train" if number % 8 else "val"])
    return folder


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
