"""The rules that every generated climb keeps."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from boards.batch import ClimbBatch, Mask
from boards.board import Board, Role, Wall
from boards.climb import Climb
from boards.geometry import extent, moves

MOST_ENDS = 2  # starts, and likewise finishes
MOST_HANDS = 20
MOST_FEET = 16


@cache
def allowed_holds(board: Board, wall: Wall) -> Mask:
    """(roles, holds): which hold may take which role on this wall."""
    allowed = np.tile([wall.has(hold) for hold in board.holds], (len(Role), 1))
    allowed[Role.FOOT] &= board.has_feet
    if grid := board.grid:
        rows = np.array([grid.row(hold.id) for hold in board.holds])
        allowed[Role.START] &= rows <= grid.highest_start_row
        allowed[Role.FINISH] &= rows == grid.rows
    allowed.flags.writeable = False
    return allowed


def fits_walls(batch: ClimbBatch) -> Mask:
    """(climbs, board's walls)"""
    on_wall = (allowed_holds(batch.board, wall)[Role.HAND] for wall in batch.board.walls)
    return np.stack([(has[batch.places] | ~batch.lit).all(1) for has in on_wall], 1)


def keeps_rules(batch: ClimbBatch, allowed: Mask, reach_limit: float) -> Mask:
    """Every rule but the one against copies, which needs `fingerprints` of the known climbs."""
    lit = batch.lit
    permitted = (allowed[batch.roles * lit, batch.places] | ~lit).all(1)
    ordered = np.sort(np.where(lit, batch.places, -1), axis=1)
    repeats = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any(1)
    ends = batch.role_counts[:, [Role.START, Role.FINISH]]
    counted = ((ends >= 1) & (ends <= MOST_ENDS)).all(1)
    in_reach = moves(batch).longest <= reach_limit
    return np.asarray(permitted & ~repeats & counted & rises(batch) & in_reach)


def rises(batch: ClimbBatch) -> Mask:
    """Whether every finish is above every start."""
    _, highest_start = extent(batch, batch.roles == int(Role.START), 1)
    lowest_finish, _ = extent(batch, batch.roles == int(Role.FINISH), 1)
    return lowest_finish > highest_start


def fingerprints(batch: ClimbBatch) -> NDArray[np.uint32]:
    """A hash of each climb's set of holds, whatever their order and roles."""
    keys = _hold_keys(batch.board)[batch.places] * batch.lit
    return np.asarray(keys.sum(1, dtype=np.uint32))


def fingerprints_one_hold_away(batch: ClimbBatch) -> NDArray[np.uint32]:
    """(climbs, board's holds): with each hold dropped if it is lit, or else added."""
    changes = np.tile(_hold_keys(batch.board), (len(batch), 1))
    lit = batch.lit.nonzero()[0], batch.places[batch.lit]
    changes[lit] = -changes[lit]
    return np.asarray(fingerprints(batch)[:, None] + changes)


def fingerprint(climb: Climb) -> int:
    return int(fingerprints(ClimbBatch.of(climb.board, [climb]))[0])


@cache
def _hold_keys(board: Board) -> NDArray[np.uint32]:
    # Stored fingerprints depend on these constants (SplitMix64's), so they can never change.
    keys = np.array(list(board.index), dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> 27)) * np.uint64(0x94D049BB133111EB)
    return (keys >> 32).astype(np.uint32)
