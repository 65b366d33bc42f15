"""Many climbs of one board as padded arrays, the form that geometry and networks work on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boards.board import Board, Role
from boards.climb import Climb

EMPTY = len(Role)  # the role of a padding slot
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
_ROLES = tuple(Role)


@dataclass(frozen=True)
class ClimbBatch:
    board: Board
    places: Ints  # (climbs, slots): index into board.holds, 0 in padding
    roles: Ints  # (climbs, slots): padding comes last

    @classmethod
    def of(cls, board: Board, climbs: Sequence[Climb]) -> ClimbBatch:
        lengths = np.array([len(climb.holds) for climb in climbs], dtype=np.int64)
        lit = np.arange(lengths.max(initial=1)) < lengths[:, None]
        places = np.zeros(lit.shape, dtype=np.int64)
        roles = np.full(lit.shape, EMPTY, dtype=np.int64)
        index = board.index
        places[lit] = [index[hold_id] for climb in climbs for hold_id, _ in climb.holds]
        roles[lit] = [role for climb in climbs for _, role in climb.holds]
        return cls(board, places, roles)

    @classmethod
    def joined(cls, parts: Sequence[ClimbBatch]) -> ClimbBatch:
        slots = max(part.places.shape[1] for part in parts)
        padded = [part.padded(slots) for part in parts]
        places = np.concatenate([part.places for part in padded])
        return cls(parts[0].board, places, np.concatenate([part.roles for part in padded]))

    def padded(self, slots: int) -> ClimbBatch:
        extra = ((0, 0), (0, slots - self.places.shape[1]))
        roles = np.pad(self.roles, extra, constant_values=EMPTY)
        return ClimbBatch(self.board, np.pad(self.places, extra), roles)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Ints | Mask | slice) -> ClimbBatch:
        roles = self.roles[rows]
        slots = int((roles != EMPTY).sum(1).max(initial=1))
        return ClimbBatch(self.board, self.places[rows, :slots], roles[:, :slots])

    @property
    def lit(self) -> Mask:
        return np.asarray(self.roles != EMPTY)

    @property
    def hands(self) -> Mask:
        """Starts, hands and finishes."""
        return self.roles < int(Role.FOOT)

    @property
    def lengths(self) -> Ints:
        return np.asarray(self.lit.sum(1))

    @property
    def role_counts(self) -> Ints:
        """(climbs, roles)"""
        return np.asarray((self.roles[:, :, None] == np.arange(EMPTY)).sum(1))

    def mirror(self) -> ClimbBatch:
        return ClimbBatch(self.board, self.board.mirror_places[self.places] * self.lit, self.roles)

    def without_roles(self) -> ClimbBatch:
        return ClimbBatch(self.board, self.places, np.where(self.lit, int(Role.HAND), EMPTY))

    def climb(self, row: int) -> Climb:
        slots = zip(self.places[row].tolist(), self.roles[row].tolist(), strict=True)
        holds = self.board.holds
        lit = sorted((holds[place].id, _ROLES[role]) for place, role in slots if role != EMPTY)
        return Climb(self.board, tuple(lit))

    def climbs(self) -> list[Climb]:
        return [self.climb(row) for row in range(len(self))]

    def chunks(self, max_pairs: int) -> Iterator[tuple[Ints, ClimbBatch]]:
        """Groups of similar length, so that one long climb does not pad all the others."""
        lengths = self.lengths
        order = np.argsort(-lengths, kind="stable")
        start = 0
        while start < len(order):
            size = max(1, max_pairs // int(lengths[order[start]]) ** 2)
            rows = order[start : start + size]
            yield rows, self[rows]
            start += size
