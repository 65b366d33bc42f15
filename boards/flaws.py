"""What a setter would frown at in a climb that keeps the rules."""

import numpy as np

from boards.batch import ClimbBatch, Ints
from boards.board import Role
from boards.geometry import extent

# Inches.
FOOT_REACH = 65  # from the nearest hand hold
ARM_SPAN = 52  # between two starts, or two finishes


def count_flaws(batch: ClimbBatch) -> Ints:
    """No foot to start on, a stray foot, a hold above the finish, or ends too far apart."""
    starts, _, finishes, feet = (batch.roles == int(role) for role in Role)
    heights = batch.board.positions[batch.places, 1]
    apart = batch.board.distances[batch.places[:, :, None], batch.places[:, None]]
    foot_below = (feet & (heights < extent(batch, starts, 1)[1][:, None])).any(1)
    nearest_hand = np.where(batch.hands[:, None], apart, np.inf).min(2)
    same_end = sum(ends[:, :, None] & ends[:, None] for ends in (starts, finishes))
    flaws = [
        ~foot_below & batch.board.has_feet,
        (feet & (nearest_hand > FOOT_REACH)).any(1),
        (batch.lit & (heights > extent(batch, finishes, 1)[1][:, None])).any(1),
        (apart * same_end > ARM_SPAN).any((1, 2)),
    ]
    return np.asarray(np.sum(flaws, 0))
