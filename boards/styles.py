"""Styles of climb, each a direction along something that the geometry can measure."""

import math
import re
from enum import Enum, IntEnum
from functools import cache

import numpy as np

from boards.batch import ClimbBatch, Floats
from boards.board import Board, Hold, Role
from boards.errors import UserError, quoted
from boards.geometry import Moves, span


class Measure(IntEnum):
    MOVE_LENGTH = 0  # mean edge of the spanning tree, in inches
    HOLD_AREA = 1  # mean length × width of the non-foot holds, in square inches
    SIDEWAYS_SHARE = 2  # of the non-foot holds, those not pulled downwards
    WIDTH = 3  # inches between the leftmost and rightmost non-foot hold
    FEET = 4


class Style(Enum):
    BIG_MOVES = (Measure.MOVE_LENGTH, 1)
    SMALL_MOVES = (Measure.MOVE_LENGTH, -1)
    BIG_HOLDS = (Measure.HOLD_AREA, 1)
    SMALL_HOLDS = (Measure.HOLD_AREA, -1)
    SIDEPULLS = (Measure.SIDEWAYS_SHARE, 1)
    DOWNPULLS = (Measure.SIDEWAYS_SHARE, -1)
    TRAVERSE = (Measure.WIDTH, 1)
    STRAIGHT_UP = (Measure.WIDTH, -1)
    MANY_FEET = (Measure.FEET, 1)
    FEW_FEET = (Measure.FEET, -1)

    def __init__(self, measure: Measure, direction: int) -> None:
        self.measure = measure
        self.direction = direction

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


_SPELLINGS = {style.label.replace(" ", ""): style for style in Style} | {
    "underclings": Style.SIDEPULLS,
    "crimps": Style.SMALL_HOLDS,
}


def read_styles(text: str) -> frozenset[Style]:
    styles = set()
    for part in re.split(r"[,;+/&]|\band\b", text.lower()):
        if word := re.sub(r"[\W_]", "", part):
            if not (style := _SPELLINGS.get(word) or _SPELLINGS.get(word + "s")):
                known = ", ".join(style.label for style in Style)
                raise UserError(f"{quoted(part)} is not a style; choose from {known}.")
            styles.add(style)
    return frozenset(styles)


def measure(batch: ClimbBatch, moves: Moves) -> Floats:
    """(climbs, measures); 0 for a measure that the board's data cannot give."""
    hands = batch.hands
    per_hold = _hold_measures(batch.board)[batch.places] * hands[..., None]
    area, sideways = (per_hold.sum(1) / np.maximum(hands.sum(1, keepdims=True), 1)).T
    feet = (batch.roles == int(Role.FOOT)).sum(1)
    return np.stack([moves.mean, area, sideways, span(batch, 0), feet], 1, dtype=np.float32)


@cache
def _hold_measures(board: Board) -> Floats:
    areas = [(hold.length or 0) * (hold.width or 0) for hold in board.holds]
    typical = float(np.median(areas))
    rows = [(area or typical, _sideways(h)) for area, h in zip(areas, board.holds, strict=True)]
    return np.array(rows, dtype=np.float32)


def _sideways(hold: Hold) -> bool:
    """Without a direction of pull, a hold that stands upright is taken for a sidepull."""
    if hold.pull is not None:
        return math.cos(math.radians(hold.pull - 270)) < 0.5
    return hold.tilt is not None and abs(math.sin(math.radians(hold.tilt))) > 0.7
