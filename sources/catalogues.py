"""Reads listings from a Boardsesh snapshot, an app database, MoonBoard JSON or CSV."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from boards.board import Board
from boards.errors import UserError
from boards.grades import read_grade
from boards.listing import Listing
from boards.notation import read_holds, unwrap
from boards.registry import all_boards, find_board
from sources import moon_json
from sources.databases import read_database
from sources.listings import Skipped, make_listing, make_stats
from sources.tables import Row, read_bytes, read_table

MAX_DATABASE_BYTES = 4 * 2**30
SQLITE, GZIP = b"SQLite format 3\x00", b"\x1f\x8b"
CSV_COLUMNS = ("uuid", "name", "setter", "board", "angle", "difficulty", "grade", "ascents")


def read_catalogue(
    path: Path, board: Board | None, skipped: Skipped, row_counts: Mapping[str, int] | None = None
) -> Iterator[Listing]:
    """A climb may come more than once, with different angles. row_counts: what tables must hold."""
    boards = [board] if board else list(all_boards())
    with _unpacked(path) as plain:
        with plain.open("rb") as file:
            start = file.read(64)
        if start.startswith(SQLITE):
            yield from read_database(plain, boards, skipped, row_counts or {})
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


def _from_problem(problem: moon_json.Problem, boards: list[Board]) -> Listing:
    climb = moon_json.problem_climb(problem, boards)
    angle = moon_json.problem_angle(problem) or climb.board.default_angle
    stats = []
    if grade := problem.get("usergrade") or problem.get("grade"):
        figures = (problem.get("repeats"), problem.get("userrating"))
        difficulty = read_grade(str(grade)).middle
        stats.append(
            make_stats(
                climb.board, angle, difficulty, *figures, benchmark=bool(problem.get("isbenchmark"))
            )
        )
    setter = moon_json.field(problem, "setter", "nickname") or problem.get("setby")
    return make_listing(None, problem.get("name"), setter, climb, problem.get("method"), stats)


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
            make_stats(climb.board, angle or climb.board.angles[0], difficulty, *figures, benchmark)
        )
    return make_listing(
        row.get("uuid"), row.get("name"), row.get("setter"), climb, row.get("rule"), stats
    )
