"""Reads listings from a Boardsesh snapshot or an app database."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from boards.board import Board
from boards.errors import UserError
from boards.frames import read_frames
from boards.listing import Listing
from boards.registry import all_boards
from sources.listings import Skipped, make_listing, make_stats


def read_database(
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
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote the damage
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
                stats.append(
                    make_stats(board, angle, difficulty, ascents, quality, bool(benchmark))
                )
            except UserError as error:
                skipped.add(f"One angle of a climb: {error}")
    return make_listing(uuid, name, setter, climb, _rule(no_match, traits, description), stats)


def _rule(no_match: object, traits: object, description: object) -> str:
    words = re.findall(r"[a-z]+", str(traits or "").lower())
    said = " ".join(words) + " " + str(description or "")[:20].lower()
    if no_match or re.search(r"no.?match", said):
        return "No matching"
    rules = {"footless kickboard": "Footless + kickboard", "footless": "Footless"}
    rules["no kickboard"] = "No kickboard"
    return next((rule for phrase, rule in rules.items() if phrase in " ".join(words)), "")
