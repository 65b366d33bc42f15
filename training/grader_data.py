"""The grader's examples: every board's distinct climbs in one table, with a grade per angle."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from torch import Tensor

from boards.batch import EMPTY, Ints
from boards.board import Role
from boards.rules import fingerprints
from inference.networks.grader import ANGLE_STEP, ANGLES
from inference.networks.holds import Vocabulary
from training.dataset import Rows

MOST_SLOTS = 40  # longer climbs are drawings and drills
FOLDS = 12
ROLES_HIDDEN = 0.3  # share of the climbs on lettered boards that are shown as people type them
NEIGHBOURS = 12


@dataclass(frozen=True)
class GraderExamples:
    boards: Tensor  # (climbs,)
    holds: Tensor  # (climbs, slots)
    roles: Tensor
    difficulty: Tensor  # (climbs, ANGLES)
    ascents: Tensor  # (climbs, ANGLES); 0 where there is no grade
    by_setter: Tensor  # (climbs,) graded by the setter alone, and without roles
    lettered: Tensor  # (climbs,)
    fold: Tensor  # (climbs,)

    @classmethod
    def of(cls, sources: Sequence[Rows], vocabulary: Vocabulary) -> GraderExamples:
        parts = [_columns(rows, vocabulary) for rows in sources if len(rows)]
        return cls(*(torch.from_numpy(np.concatenate(part)) for part in zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def lengths(self) -> Ints:
        return (self.roles != EMPTY).sum(1).numpy()

    def take(self, rows: Ints, device: torch.device) -> GraderExamples:
        index = torch.from_numpy(rows)
        taken = GraderExamples(*(getattr(self, f.name)[index].to(device) for f in fields(self)))
        slots = max(int((taken.roles != EMPTY).sum(1).max()), 2)
        return replace(taken, holds=taken.holds[:, :slots], roles=taken.roles[:, :slots])

    def with_some_roles_hidden(self) -> GraderExamples:
        hidden = self.lettered & (torch.rand_like(self.boards, dtype=torch.float) < ROLES_HIDDEN)
        roles = self.roles.masked_fill(hidden[:, None] & (self.roles != EMPTY), Role.HAND)
        return replace(self, roles=roles)

    def with_holds_moved(self, neighbours: Tensor) -> GraderExamples:
        """New climbs close to the real ones, for a teacher to grade."""
        device = self.holds.device
        share = torch.rand(len(self), 1, device=device).square() * 0.6
        choice = torch.randint(NEIGHBOURS, self.holds.shape, device=device)
        moved = torch.rand(self.holds.shape, device=device) < share
        dropped = torch.rand(self.holds.shape, device=device) < share / 4
        dropped[:, 0] = False
        holds = torch.where(moved, neighbours[self.holds, choice], self.holds)
        return replace(self, holds=holds, roles=self.roles.masked_fill(dropped, EMPTY))


def folds(rows: Rows) -> Ints:
    """A fold for each distinct climb, which its copies and mirror image share."""
    marks = np.minimum(fingerprints(rows.distinct), fingerprints(rows.distinct.mirror()))
    return marks.astype(np.int64) % FOLDS


def nearest_holds(vocabulary: Vocabulary) -> Tensor:
    """(holds, NEIGHBOURS)"""
    tables = [
        board.distances.argsort(1)[:, 1 : NEIGHBOURS + 1] + span.start
        for board, span in vocabulary.spans.items()
    ]
    return torch.from_numpy(np.concatenate(tables))


def _columns(rows: Rows, vocabulary: Vocabulary) -> tuple[np.ndarray, ...]:
    board = rows.board
    rows = rows[
        (rows.distinct.lengths[rows.climb] <= MOST_SLOTS) & np.isin(rows.angle, board.angles)
    ]
    climbs = rows.distinct.padded(MOST_SLOTS)
    # Two catalogue entries may be the same climb, so their grades are pooled.
    cell = (rows.climb, rows.angle // ANGLE_STEP)
    counts = np.nan_to_num(rows.ascents).clip(1) * ~np.isnan(rows.difficulty)
    ascents, total = np.zeros((2, len(climbs), ANGLES), dtype=np.float32)
    np.add.at(ascents, cell, counts)
    np.add.at(total, cell, counts * np.nan_to_num(rows.difficulty))
    return (
        np.full(len(climbs), vocabulary.number(board)),
        climbs.places + vocabulary.spans[board].start,
        climbs.roles,
        total / ascents.clip(1),
        ascents,
        climbs.role_counts[:, Role.HAND] == climbs.lengths,
        np.full(len(climbs), board.grid is not None),
        folds(rows),
    )
