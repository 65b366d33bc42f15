"""Looks real climbs up in one board's catalogue file."""

import json
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from boards.board import Board, Wall
from boards.climb import Climb
from boards.errors import UserError
from boards.frames import read_frames
from boards.grades import EASIEST, HARDEST
from boards.listing import Listing, Stats
from boards.rules import fingerprint

FORMAT = 1
COMMON_WORDS = 20_000
MOST_WORDS = 8  # of one query
MOST_COMPLETIONS = 200
MOST_SIMILAR = 20_000
INDEXED_PREFIX = 4  # the longest prefix that the names table indexes


@dataclass(frozen=True)
class Search:
    wall: Wall
    angle: int
    easiest: int = EASIEST
    hardest: int = HARDEST
    quality: float = 0
    benchmark: bool = False
    using: frozenset[int] = frozenset()
    avoiding: frozenset[int] = frozenset()
    similar_to: Climb | None = None
    sandbags: bool = False


def search_key(name: str) -> str:
    """A name without case, accents or punctuation; one made of symbols alone stays as it is."""
    plain = name.casefold().encode(errors="replace").decode()  # SQLite refuses lone surrogates
    if not plain.isascii():
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c)
        )
    return re.sub(r"[\W_]+", " ", re.sub("['’]", "", plain)).strip() or plain.strip()


def connect(path: Path) -> sqlite3.Connection:
    # A catalogue file is replaced but never changed, so reading needs no locks.
    uri = f"{path.resolve().as_uri()}?immutable=1"
    try:
        database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        if database.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
            raise sqlite3.DatabaseError("it is from another release")
    except sqlite3.Error as error:
        raise UserError(
            f"The catalogue {path.name} cannot be read ({error}); the operator must delete it "
            "and sync or import again."
        ) from error
    return database


class Catalogue:
    """Every list of listings has the most climbed first, unless it says otherwise."""

    def __init__(self, board: Board, path: Path) -> None:
        self.board = board
        self._database = connect(path)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return int(self._rows("SELECT coalesce(max(id), 0) FROM climbs")[0][0])

    def __iter__(self) -> Iterator[Listing]:
        return map(self._listing, range(1, len(self) + 1))

    def by_uuid(self, uuid: str) -> list[Listing]:
        return self._listings("SELECT id FROM climbs WHERE uuid = ?", uuid)

    def by_holds(self, climb: Climb) -> list[Listing]:
        """Those with the same holds, whatever their roles."""
        sql = "SELECT id FROM climbs WHERE fingerprint = ? ORDER BY id LIMIT 25"
        found = self._listings(sql, fingerprint(climb))
        return [listing for listing in found if listing.climb.hold_ids == climb.hold_ids]

    def named(self, name: str, limit: int = 25) -> list[Listing]:
        sql = "SELECT id FROM climbs WHERE key = ? ORDER BY id LIMIT ?"
        return self._listings(sql, search_key(name), limit)

    def suggest(self, text: str, limit: int, typos: bool) -> list[Listing]:
        """Names with all of the words, the last of which may be unfinished."""
        words = re.findall(r"\w+", search_key(text))[:MOST_WORDS]
        if not words:
            return (
                self.named(text)
                if text.strip()
                else self._listings("SELECT id FROM climbs LIMIT ?", limit)
            )
        choices = [{f'"{word}"'} for word in words[:-1]] + [self._completions(words[-1])]
        if typos:
            for word, spellings in zip(words, choices, strict=True):
                spellings.update(f'"{other}"' for other in self._respellings(word))
        match = " AND ".join(f"({' OR '.join(spellings)})" for spellings in choices)
        sql = "SELECT rowid FROM names WHERE names MATCH ? ORDER BY rowid LIMIT ?"
        return self._listings(sql, match, limit)

    def find(self, search: Search, limit: int) -> list[Listing]:
        """Sandbags come biggest first, and similar climbs most alike first."""
        board, found = self.board, dict[int, None]()
        lacking = [bit for bit, set_id in enumerate(board.sets) if set_id not in search.wall.sets]
        conditions = (
            "angle = ? AND coalesce(quality, 0) >= ? AND benchmark >= ? "
            "AND walls & ? AND NOT sets & ?"
        )
        wall_bit = 1 << [wall.id for wall in board.walls].index(search.wall.id)
        values = (
            search.angle,
            search.quality,
            search.benchmark,
            wall_bit,
            sum(1 << bit for bit in lacking),
        )
        steps = range(search.easiest, search.hardest + 1)
        in_range = f"{conditions} AND step BETWEEN {steps.start:d} AND {steps.stop - 1:d}"
        wanted, avoided = self._wanted(search), self._users(search.avoiding)[0]
        if search.sandbags:
            sql = f"""
                SELECT climb_id FROM stats INDEXED BY stats_by_sandbag
                WHERE sandbag > 0 AND {in_range} ORDER BY sandbag DESC
            """  # noqa: S608
            ids = np.array(self._rows(sql, *values), dtype=np.int32).ravel()
            pages = iter([ids if wanted is None else ids[np.isin(ids, wanted)]])
        elif wanted is None:
            pages = self._most_climbed(conditions, values, steps)
        else:
            pages = self._among(wanted, in_range, values)
        excluded = np.zeros(len(self) + 1, dtype=bool)
        excluded[avoided] = True
        for page in pages:
            found |= dict.fromkeys(page[~excluded[page]][:limit].tolist())
            if len(found) >= limit:
                break
        return [self._listing(climb_id) for climb_id in list(found)[:limit]]

    def _most_climbed(
        self, conditions: str, values: tuple[object, ...], steps: range
    ) -> Iterator[NDArray[np.int32]]:
        sql = f"""
            SELECT climb_id FROM stats INDEXED BY stats_by_grade
            WHERE {conditions} AND step = ? AND climb_id >= ? AND climb_id < ?
        """  # noqa: S608
        first = 1
        for size in (250 * 4**page for page in count()):
            ids = [
                row[0]
                for step in steps
                for row in self._rows(sql, *values, step, first, first + size)
            ]
            yield np.sort(np.array(ids, dtype=np.int32))
            if (first := first + size) > len(self):
                return

    def _among(
        self, ids: NDArray[np.int32], conditions: str, values: tuple[object, ...]
    ) -> Iterator[NDArray[np.int32]]:
        sql = f"""
            SELECT climb_id FROM json_each(?) CROSS JOIN stats ON climb_id = value
            WHERE {conditions}
        """  # noqa: S608
        for first in range(0, len(ids), 1000):
            rows = self._rows(sql, json.dumps(ids[first : first + 1000].tolist()), *values)
            yield np.array(rows, dtype=np.int32).ravel()

    def _wanted(self, search: Search) -> NDArray[np.int32] | None:
        """The climbs that have the holds asked for, in the order to show them; None for all."""
        wanted = None
        if search.using:
            ids, shared = np.unique(self._users(search.using)[0], return_counts=True)
            wanted = ids[shared == len(search.using)]
        if climb := search.similar_to:
            ids, sizes = self._users(frozenset(climb.hold_ids))
            shared, lengths = np.bincount(ids), np.zeros(len(self) + 1, dtype=np.uint16)
            lengths[ids] = sizes
            ids = np.flatnonzero(shared > 1).astype(np.int32)
            ids = ids if wanted is None else np.intersect1d(ids, wanted, assume_unique=True)
            likeness = shared[ids] / (len(climb.holds) + lengths[ids] - shared[ids])  # Jaccard
            ranks = (1000 * (1 - likeness[likeness < 1])).astype(np.uint16)  # sorts in linear time
            wanted = ids[likeness < 1][ranks.argsort(kind="stable")[:MOST_SIMILAR]]
        return wanted

    def _users(self, hold_ids: frozenset[int]) -> tuple[NDArray[np.int32], NDArray[np.uint16]]:
        """The climbs that use each of the holds, with repeats, and their numbers of holds."""
        places = json.dumps([self.board.index[hold_id] for hold_id in hold_ids])
        rows = self._rows(
            "SELECT ids, sizes FROM json_each(?) CROSS JOIN users_of ON place = value", places
        )
        ids, sizes = (b"".join(row[column] for row in rows) for column in (0, 1))
        return np.frombuffer(ids, np.int32), np.frombuffer(sizes, np.uint16)

    def _completions(self, start: str) -> set[str]:
        """Whole words where they are few: for a prefix with no index, FTS5 reads every match."""
        if len(start) > INDEXED_PREFIX and not start.isdigit():  # numbers are not among the words
            words = self._words_starting(start, MOST_COMPLETIONS)
            if 0 < len(words) < MOST_COMPLETIONS:
                return {f'"{word}"' for word in words}
        return {f'"{start}"*'}

    def _words_starting(self, start: str, limit: int) -> list[str]:
        sql = "SELECT word FROM words WHERE word >= ?1 AND word < ?1 || char(1114111) LIMIT ?2"
        return [word for (word,) in self._rows(sql, start, limit)]

    def _respellings(self, word: str) -> list[str]:
        if len(word) < 3:
            return []
        matches = process.extract(
            word,
            self._common_words + self._words_starting(word[:2], 5000),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < 6 else 2,
            limit=12,
        )
        return [other for other, distance, _ in matches if distance <= max(matches[0][1], 1)]

    @cached_property
    def _common_words(self) -> list[str]:
        return [
            row[0]
            for row in self._rows("SELECT word FROM words ORDER BY uses DESC LIMIT ?", COMMON_WORDS)
        ]

    def _listings(self, sql: str, *values: object) -> list[Listing]:
        return [self._listing(climb_id) for (climb_id,) in self._rows(sql, *values)]

    def _listing(self, climb_id: int) -> Listing:
        rows = self._rows(
            """
            SELECT uuid, name, setter, frames, rule,
                angle, difficulty, s.ascents, quality, benchmark
            FROM climbs LEFT JOIN stats s ON climb_id = id WHERE id = ?
            """,
            climb_id,
        )
        uuid, name, setter, frames, rule = rows[0][:5]
        stats = tuple(Stats._make([*row[5:9], bool(row[9])]) for row in rows if row[5] is not None)
        return Listing(uuid, name, setter, read_frames(frames, [self.board]), rule, stats)

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(sql, values).fetchall()
