"""Real climbs as arrays, read from a data folder."""

import csv
import gzip
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from boards.batch import ClimbBatch, Floats, Ints, Mask
from boards.board import Board
from boards.climb import Climb
from boards.errors import UserError
from boards.frames import read_frames
from boards.grades import nearest_steps
from boards.listing import Listing
from boards.registry import all_boards
from boards.rules import fingerprint

log = logging.getLogger(__name__)

SCORED_ASCENTS = 5
NO_ROLES, UNGRADED = "no-roles", "ungraded"


class Split(Enum):
    TRAIN = "train"
    VAL = "val"


@dataclass(frozen=True, slots=True)
class Record:
    """One climb at one angle. A figure that is not known is NaN."""

    climb: Climb
    angle: int
    difficulty: float
    ascents: float
    quality: float
    split: Split


@dataclass(frozen=True)
class Rows:
    """Records of one board and split, one array entry each."""

    distinct: ClimbBatch
    climb: Ints  # index into `distinct`
    angle: Ints
    difficulty: Floats
    ascents: Floats
    quality: Floats

    @classmethod
    def of(cls, board: Board, records: Iterable[Record]) -> Rows:
        seen: dict[Climb, int] = {}
        table = [
            (seen.setdefault(r.climb, len(seen)), r.angle, r.difficulty, r.ascents, r.quality)
            for r in records
        ]
        columns = np.array(table, dtype=np.float64).reshape(-1, 5).T
        climb, angle = columns[:2].astype(np.int64)
        return cls(ClimbBatch.of(board, list(seen)), climb, angle, *columns[2:].astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence[Rows]) -> Rows:
        offsets = np.cumsum([0, *(len(part.distinct) for part in parts)])
        return cls(
            ClimbBatch.joined([part.distinct for part in parts]),
            np.concatenate(
                [part.climb + offset for part, offset in zip(parts, offsets, strict=False)]
            ),
            np.concatenate([part.angle for part in parts]),
            np.concatenate([part.difficulty for part in parts]),
            np.concatenate([part.ascents for part in parts]),
            np.concatenate([part.quality for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.climb)

    def __getitem__(self, chosen: Ints | Mask) -> Rows:
        kept, climb = np.unique(self.climb[chosen], return_inverse=True)
        columns = (self.difficulty[chosen], self.ascents[chosen], self.quality[chosen])
        return Rows(self.distinct[kept], climb, self.angle[chosen], *columns)

    @property
    def board(self) -> Board:
        return self.distinct.board

    @property
    def batch(self) -> ClimbBatch:
        return self.distinct[self.climb]

    @property
    def steps(self) -> Ints:
        return nearest_steps(self.difficulty)

    @property
    def scored(self) -> Rows:
        """The rows with enough ascents for their grade to be a consensus."""
        return self[self.ascents >= SCORED_ASCENTS]


@dataclass(frozen=True)
class BoardData:
    train: Rows
    val: Rows
    no_roles_train: Rows  # graded by their setters alone
    no_roles_val: Rows
    ungraded_train: Rows
    ungraded_val: Rows

    @classmethod
    def of(cls, board: Board, *sources: Iterable[Record]) -> BoardData:
        """From the main records, then optionally those without roles and those without grades."""
        lists = [list(source) for source in (*sources, (), ())[:3]]
        return cls(
            *(
                Rows.of(board, (record for record in records if record.split is split))
                for records in lists
                for split in Split
            )
        )

    @property
    def board(self) -> Board:
        return self.train.board


def read_folder(folder: Path, boards: Iterable[Board] = ()) -> list[BoardData]:
    """The named boards, or all that the folder has, from `climbs/` and `extra/`."""
    paths = {board: folder / "climbs" / f"{board.name}.csv.gz" for board in all_boards()}
    chosen = list(boards) or [board for board, path in paths.items() if path.is_file()]
    if not chosen:
        raise UserError(f"{folder} has no climbs/<board>.csv.gz files.")
    data = []
    for board in chosen:
        if not paths[board].is_file():
            raise UserError(f"{paths[board]} does not exist.")
        extras = (folder / "extra" / f"{board.name}-{kind}.csv.gz" for kind in (NO_ROLES, UNGRADED))
        extra_records = (_records(path, board) if path.is_file() else () for path in extras)
        data.append(BoardData.of(board, _records(paths[board], board), *extra_records))
    return data


def from_listings(board: Board, listings: Iterable[Listing]) -> BoardData:
    """A tenth is `val`, decided by the set of holds so that no copy or mirror image crosses."""
    graded, ungraded = [], []
    for listing in listings:
        climb = listing.climb
        twins = (climb, climb.mirror()) if board.mirrored else (climb,)
        split = Split.VAL if min(map(fingerprint, twins)) // 1000 % 10 == 0 else Split.TRAIN
        for angle, difficulty, ascents, quality, _ in listing.stats:
            graded.append(Record(climb, angle, difficulty, ascents, quality or math.nan, split))
        if not listing.stats:
            ungraded.append(Record(climb, board.default_angle, math.nan, math.nan, math.nan, split))
    return BoardData.of(board, graded, (), ungraded)


def _records(path: Path, board: Board) -> Iterator[Record]:
    climbs: dict[str, Climb] = {}
    skipped = []
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        try:
            for row in reader:
                frames = row["frames"]
                try:
                    climbs[frames] = climbs.get(frames) or read_frames(frames, [board])
                except UserError as error:
                    skipped.append(f"line {reader.line_num}: {error}")
                    continue
                yield Record(
                    climbs[frames],
                    int(row.get("angle") or board.default_angle),
                    float(row.get("difficulty") or "nan"),
                    float(row.get("ascents") or "nan"),
                    float(row.get("quality") or "nan"),
                    Split(row["split"]),
                )
        except KeyError as error:
            raise UserError(f"{path} has no column {error}.") from error
        except (ValueError, OSError, EOFError) as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}") from error
    if skipped:
        log.warning("Skipped %d rows of %s, the first at %s", len(skipped), path.name, skipped[0])
