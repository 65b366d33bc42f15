"""Reads listings from a Boardsesh snapshot, an app database, MoonBoard JSON or CSV."""

import gzip
import hashlib
import math
import re
import sqlite3
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from boards.board import Board
from boards.climb import Climb
from boards.errors import UserError, quoted
from boards.frames import read_frames
from boards.grades import EASIEST, HARDEST, read_grade
from boards.links import plain_uuid
from boards.listing import Listing, Stats
from boards.notation import read_holds, unwrap
from boards.options import read_angle
from boards.registry import all_boards, find_board
from sources import moon_json
from sources.tables import Row, read_bytes, read_table

MAX_DATABASE_BYTES = 4 * 2**30
MAX_NAME = 200
MOST_REASONS = 40
SQLITE, GZIP = b"SQLite format 3\x00", b"\x1f\x8b"
CSV_COLUMNS = ("uuid", "name", "setter", "board", "angle", "difficulty", "grade", "ascents")


@dataclass
class Skipped:
    """How many climbs or grades were left out, by reason."""

    reasons: Counter[str] = field(default_factory=Counter)

    def add(self, reason: str) -> None:
        known = reason in self.reasons or len(self.reasons) < MOST_REASONS
        self.reasons[reason if known else "Other faults."] += 1

    def keep(self, readers: Iterable[Callable[[], Listing]]) -> Iterator[Listing]:
        for read in readers:
            try:
                yield read()
            except UserError as error:
                self.add(str(error))


def read_catalogue(
    path: Path, board: Board | None, skipped: Skipped, row_counts: Mapping[str, int] | None = None
) -> Iterator[Listing]:
    """A climb may come more than once, with different angles. row_counts: what tables must hold."""
    boards = [board] if board else list(all_boards())
    with _unpacked(path) as plain:
        with plain.open("rb") as file:
            start = file.read(64)
        if start.startswith(SQLITE):
            yield from _database(plain, boards, skipped, row_counts or {})
        elif row_counts is not None:
            raise UserError("The download is not an SQLite file.")
        elif re.match(rb"[\xef\xbb\xbf\xff\xfe\0\s]*(\{|\[[\0\s]*[{\]])", start):
            problems = moon_json.read_problems(read_bytes(plain))
            yield from skipped.keep(partial(_from_problem, each, boards) for each in problems)
        else:
            rows = read_table(plain, "frames", CSV_COLUMNS)
            yield from skipped.keep(partial(_from_row, row, boards) for row in rows)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    try:
        with path.open("rb") as file:
            packed = file.read(2) == GZIP
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if not packed:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / path.name.removesuffix(".gz")
        try:
            with gzip.open(path) as source, plain.open("wb") as target:
                while chunk := source.read(2**20):
                    target.write(chunk)
                    if target.tell() > MAX_DATABASE_BYTES:
                        raise UserError(f"{path.name} unpacks to more than 4 GB.")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path.name} is cut off or damaged: {error}.") from error
        yield plain


def _database(
    path: Path, boards: list[Board], skipped: Skipped, row_counts: Mapping[str, int]
) -> Iterator[Listing]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = partial(bytes.decode, errors="replace")
            if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it fails its integrity check")
            listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            tables = {name for (name,) in listed}
            prefix = "board_" if "board_climbs" in tables else ""
            for table in (f"{prefix}climbs", "board_climb_stats" if prefix else "climb_stats"):
                if table not in tables:
                    raise UserError(f"{path.name} has no table {table}, so it is no catalogue.")
                count = database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]  # noqa: S608
                if count != row_counts.get(table, count):
                    raise UserError(f"{table} has {count:,} rows instead of {row_counts[table]:,}.")
            groups = groupby(database.execute(_query(database, prefix)), key=lambda row: row[:3])
            readers = (partial(_from_rows, list(rows), boards, skipped) for _, rows in groups)
            yield from skipped.keep(readers)
    except sqlite3.Error as error:
        raise UserError(f"{path.name} is cut off or damaged: {error}.") from error


def _query(database: sqlite3.Connection, prefix: str) -> str:
    """Snapshots and app databases differ in their table names and in a few columns."""
    present = {row[1] for row in database.execute(f"PRAGMA table_info({prefix}climbs)")}
    maker, hidden, no_match, traits = (
        f"c.{column}" if column in present else "NULL"
        for column in ("board_type", "is_hidden", "is_nomatch", "characteristics")
    )
    same_maker = "AND s.board_type = c.board_type" if prefix else ""
    return f"""
        SELECT c.uuid, {maker}, c.layout_id, c.name, c.setter_username, c.frames, c.frames_count,
               c.is_draft, c.is_listed, {hidden}, {no_match}, {traits}, c.description,
               s.angle, coalesce(s.difficulty_average, s.display_difficulty), s.ascensionist_count,
               s.quality_average, s.benchmark_difficulty
        FROM {prefix}climbs c LEFT JOIN {prefix}climb_stats s ON s.climb_uuid = c.uuid {same_maker}
    """  # noqa: S608 (names from this function only)


@cache
def _layout(maker: str | None, layout_id: int) -> Board | None:
    """App databases name no maker, but Kilter and Tension number their layouts apart."""
    fitting = (board for board in all_boards() if board.layout_id == layout_id)
    return next((b for b in fitting if (b.maker == maker if maker else not b.grid)), None)


def _from_rows(rows: list[Any], boards: list[Board], skipped: Skipped) -> Listing:
    uuid, maker, layout_id, name, setter, frames, frames_count = rows[0][:7]
    draft, listed, hidden, no_match, traits, description = rows[0][7:13]
    if draft or hidden or not listed:
        raise UserError("A draft, unlisted or hidden.")
    if (board := _layout(maker, layout_id)) is None or board not in boards:
        raise UserError("On another board.")
    if frames_count not in (None, 0, 1):
        raise UserError("A route or circuit.")
    climb, stats = read_frames(str(frames or ""), [board]), []
    for *_, angle, difficulty, ascents, quality, benchmark in rows:
        if difficulty is not None:
            try:
                stats.append(_stats(board, angle, difficulty, ascents, quality, bool(benchmark)))
            except UserError as error:
                skipped.add(f"One angle of a climb: {error}")
    return _listing(uuid, name, setter, climb, _rule(no_match, traits, description), stats)


def _rule(no_match: object, traits: object, description: object) -> str:
    words = re.findall(r"[a-z]+", str(traits or "").lower())
    said = " ".join(words) + " " + str(description or "")[:20].lower()
    if no_match or re.search(r"no.?match", said):
        return "No matching"
    rules = {"footless kickboard": "Footless + kickboard", "footless": "Footless"}
    rules["no kickboard"] = "No kickboard"
    return next((rule for phrase, rule in rules.items() if phrase in " ".join(words)), "")


def _from_problem(problem: moon_json.Problem, boards: list[Board]) -> Listing:
    climb = moon_json.problem_climb(problem, boards)
    angle = moon_json.problem_angle(problem) or climb.board.default_angle
    stats = []
    if grade := problem.get("usergrade") or problem.get("grade"):
        figures = (problem.get("repeats"), problem.get("userrating"))
        difficulty = read_grade(str(grade)).middle
        stats.append(
            _stats(
                climb.board, angle, difficulty, *figures, benchmark=bool(problem.get("isbenchmark"))
            )
        )
    setter = moon_json.field(problem, "setter", "nickname") or problem.get("setby")
    return _listing(None, problem.get("name"), setter, climb, problem.get("method"), stats)


def _from_row(row: Row, boards: list[Board]) -> Listing:
    if named := row.get("board"):
        if find_board(named) not in boards:
            raise UserError("On another board.")
        boards = [find_board(named)]
    if not (found := read_holds(unwrap(row.get("frames") or ""), boards)):
        raise UserError("Its frames are not a frame string or coordinates.")
    climb, stats = found[0], []
    if grade := row.get("difficulty") or row.get("grade"):
        is_steps = re.fullmatch(r"[\d.,]+([eE]\+?\d+)?", grade)
        difficulty = grade if is_steps else read_grade(grade).middle
        if not (angle := row.get("angle")) and len(climb.board.angles) > 1:
            raise UserError("It has a grade but no angle.")
        benchmark = (row.get("benchmark") or "").lower() in ("1", "1.0", "true", "yes", "y", "x")
        figures = (row.get("ascents"), row.get("quality"))
        stats.append(
            _stats(climb.board, angle or climb.board.angles[0], difficulty, *figures, benchmark)
        )
    return _listing(
        row.get("uuid"), row.get("name"), row.get("setter"), climb, row.get("rule"), stats
    )


def _stats(
    board: Board, angle: Any, difficulty: object, ascents: object, quality: object, benchmark: bool
) -> Stats:
    steps = _number(difficulty) or 0
    if not EASIEST - 0.5 <= steps < HARDEST + 0.5:
        raise UserError("Its grade is outside 4a to 8c+.")
    if isinstance(ascents, str):  # a count, so marks before three digits group thousands
        ascents = re.sub(r"[.,'\s](?=\d{3}(?!\d))", "", ascents)
    angle = angle if angle in board.angles else read_angle(angle, board)
    return Stats(int(angle), steps, int(_number(ascents) or 0), _number(quality), benchmark)


def _number(value: Any) -> float | None:
    if value is None or value == "":
        return None
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number < 1e9:
        raise UserError(f"{quoted(str(value))} is not a usable number.")
    return number


def _listing(
    uuid: object, name: object, setter: object, climb: Climb, rule: object, stats: list[Stats]
) -> Listing:
    name, setter, rule = (_one_line(text) for text in (name, setter, rule))
    key = plain_uuid(_one_line(uuid))
    if not re.fullmatch("[0-9a-f]{32}", key):  # made up, but the same in the next import
        key = hashlib.sha256(
            f"{climb.board.name} {key or name} {climb.frames}".encode()
        ).hexdigest()[:32]
    return Listing(key, name, setter, climb, rule, tuple(stats))


def _one_line(text: object) -> str:
    line = " ".join(str(text or "").split())[:MAX_NAME]
    return (
        line if line.isprintable() else "".join(c for c in line if c.isprintable() or c == "\u200d")
    )
