"""Builds a board's catalogue file beside the old one, which it replaces only once it is whole."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from boards.batch import ClimbBatch, Floats, Ints
from boards.board import Board
from boards.frames import read_frames
from boards.listing import Listing
from boards.rules import fingerprints, fits_walls
from db.catalogue import FORMAT, connect, search_key

PAGE = 20_000
GRADED_ROWS = 20_000  # the most climbed rows get the model's grade, for finding sandbags
GRADED_ASCENTS = 5
Estimator = Callable[[ClimbBatch, Ints], Floats]

_CLIMB_COLUMNS = "uuid, name, key, setter, frames, rule, fingerprint, walls, sets, places"
_STAGING = f"""
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -40000;
    CREATE TEMP TABLE new_climbs ({_CLIMB_COLUMNS});
    CREATE TEMP TABLE new_stats (uuid, angle, difficulty, ascents, quality, benchmark);
"""
# A climb's id is its rank by ascents, so every index gives the most climbed first.
_TABLES = """
    CREATE TEMP TABLE last_stats AS SELECT *, max(rowid) FROM new_stats GROUP BY uuid, angle;
    CREATE INDEX temp.last_stats_by_uuid ON last_stats (uuid);
    CREATE TABLE climbs (
        id INTEGER PRIMARY KEY, uuid TEXT, name TEXT, key TEXT, setter TEXT, frames TEXT, rule TEXT,
        fingerprint INTEGER, walls INTEGER, sets INTEGER, places BLOB, ascents INTEGER
    );
    INSERT INTO climbs SELECT NULL, *, (SELECT total(ascents) FROM last_stats WHERE uuid = c.uuid)
    FROM new_climbs c WHERE rowid IN (SELECT max(rowid) FROM new_climbs GROUP BY uuid)
    ORDER BY 12 DESC, uuid;
    CREATE INDEX climbs_by_uuid ON climbs (uuid);
    CREATE INDEX climbs_by_key ON climbs (key);
    CREATE INDEX climbs_by_fingerprint ON climbs (fingerprint);
    CREATE TABLE stats (
        climb_id INTEGER, angle INTEGER, difficulty REAL, ascents INTEGER, quality REAL,
        benchmark INTEGER, step INTEGER, walls INTEGER, sets INTEGER, sandbag REAL,
        PRIMARY KEY (climb_id, angle)
    ) WITHOUT ROWID;
    INSERT INTO stats SELECT id, angle, difficulty, s.ascents, quality, benchmark,
        CAST(difficulty + 0.5 AS INTEGER), walls, sets, NULL
    FROM climbs CROSS JOIN last_stats s USING (uuid);
    CREATE INDEX stats_by_grade ON stats (angle, step, climb_id, quality, benchmark, walls, sets);
    CREATE INDEX stats_by_sandbag ON stats (sandbag) WHERE sandbag NOTNULL;
    CREATE VIRTUAL TABLE names USING fts5 (key, content='', prefix='1 2 3 4', detail=none);
    INSERT INTO names (rowid, key) SELECT id, key FROM climbs;
    INSERT INTO names (names) VALUES ('optimize');
    CREATE VIRTUAL TABLE temp.terms USING fts5vocab (main, names, row);
    CREATE TABLE words (word TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID;
    INSERT INTO words SELECT term, doc FROM terms WHERE term GLOB '*[^0-9]*';
    CREATE INDEX words_by_uses ON words (uses);
    CREATE TABLE users_of (place INTEGER, page INTEGER, ids BLOB, sizes BLOB, UNIQUE (place, page));
"""


class CatalogueBuilder:
    """Adds to what `path` already lists, unless told to start afresh. A later row wins."""

    def __init__(self, board: Board, path: Path, afresh: bool) -> None:
        self.board, self.path = board, path
        self._partial = path.with_suffix(".partial")
        self._partial.unlink(missing_ok=True)
        self._database = sqlite3.connect(self._partial)
        self._database.executescript(_STAGING)
        if path.exists() and not afresh:
            with closing(connect(path)) as old:
                self._stage(
                    old.execute(
                        f"SELECT {_CLIMB_COLUMNS} FROM climbs"  # noqa: S608
                    ),
                    old.execute(
                        "SELECT uuid, angle, difficulty, s.ascents, quality, benchmark "
                        "FROM stats s JOIN climbs ON id = climb_id"
                    ),
                )

    def add(self, listings: Sequence[Listing]) -> None:
        board = self.board
        batch = ClimbBatch.of(board, [listing.climb for listing in listings])
        lit, places = batch.lit, batch.places.astype(np.uint16)
        on_walls = fits_walls(batch) @ (1 << np.arange(len(board.walls)))
        set_bits = np.array([1 << list(board.sets).index(hold.set_id) for hold in board.holds])
        figures = np.stack(
            [fingerprints(batch), on_walls, np.bitwise_or.reduce(set_bits[places] * lit, 1)], 1
        )
        self._stage(
            (
                (
                    each.uuid,
                    each.name,
                    search_key(each.name),
                    each.setter,
                    each.climb.frames,
                    each.rule,
                    *numbers,
                    row[: len(each.climb.holds)].tobytes(),
                )
                for each, numbers, row in zip(listings, figures.tolist(), places, strict=True)
            ),
            ((each.uuid, *stats) for each in listings for stats in each.stats),
        )

    def build(self, estimate: Estimator) -> int:
        """Gives the number of climbs."""
        database = self._database
        database.executescript(_TABLES)
        count: int = database.execute("SELECT count(*) FROM climbs").fetchone()[0]
        for first in range(1, count + 1, PAGE):
            self._index_holds(first)
        self._grade_most_climbed(estimate)
        database.commit()
        database.executescript(f"PRAGMA synchronous = FULL; PRAGMA user_version = {FORMAT};")
        return count

    def publish(self) -> None:
        self._database.close()
        self._partial.replace(self.path)

    def close(self) -> None:
        self._database.close()
        self._partial.unlink(missing_ok=True)

    def _stage(self, climbs: Iterable[Sequence[object]], stats: Iterable[Sequence[object]]) -> None:
        self._database.executemany(
            "INSERT INTO new_climbs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", climbs
        )
        self._database.executemany("INSERT INTO new_stats VALUES (?, ?, ?, ?, ?, ?)", stats)

    def _index_holds(self, first: int) -> None:
        """For each hold, the climbs of one page that use it, and how many holds each has."""
        sql = "SELECT places FROM climbs WHERE id >= ? ORDER BY id LIMIT ?"
        blobs = [blob for (blob,) in self._database.execute(sql, (first, PAGE))]
        lengths = np.array([len(blob) // 2 for blob in blobs], dtype=np.uint16)
        places = np.frombuffer(b"".join(blobs), dtype=np.uint16)
        order = places.argsort(kind="stable")
        ids = np.repeat(np.arange(first, first + len(blobs), dtype=np.int32), lengths)[order]
        sizes = np.repeat(lengths, lengths)[order]
        ends = np.searchsorted(places[order], np.arange(len(self.board.holds) + 1)).tolist()
        self._database.executemany(
            "INSERT INTO users_of VALUES (?, ?, ?, ?)",
            (
                (place, first, ids[start:end].tobytes(), sizes[start:end].tobytes())
                for place, (start, end) in enumerate(pairwise(ends))
                if end > start
            ),
        )

    def _grade_most_climbed(self, estimate: Estimator) -> None:
        rows = self._database.execute(
            "SELECT climb_id, angle, frames FROM stats s JOIN climbs ON id = climb_id "
            "WHERE s.ascents >= ? ORDER BY climb_id LIMIT ?",
            (GRADED_ASCENTS, GRADED_ROWS),
        ).fetchall()
        if rows:
            ids, angles, frames = zip(*rows, strict=True)
            batch = ClimbBatch.of(self.board, [read_frames(each, [self.board]) for each in frames])
            self._database.executemany(
                "UPDATE stats SET sandbag = ? - difficulty WHERE climb_id = ? AND angle = ?",
                zip(estimate(batch, np.array(angles)).tolist(), ids, angles, strict=True),
            )
