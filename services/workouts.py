"""Several climbs for one session."""

from dataclasses import replace
from enum import StrEnum

from boards.errors import UserError
from boards.grades import font, nearest_step
from services.engine import Engine
from services.profiles import Profile
from services.setting import Order, read_order

FEWEST_CLIMBS, USUAL_CLIMBS, MOST_CLIMBS = 2, 5, 10


class Shape(StrEnum):
    LADDER = "ladder"
    PYRAMID = "pyramid"


def workout_orders(engine: Engine, top: Order, shape: Shape, count: int) -> list[Order]:
    """A ladder climbs a step at a time to the grade asked for; a pyramid also comes down."""
    if not FEWEST_CLIMBS <= count <= MOST_CLIMBS:
        raise UserError(f"A workout has from {FEWEST_CLIMBS} to {MOST_CLIMBS} climbs.")
    peak = count - 1 if shape is Shape.LADDER else count // 2
    norms = engine.models.facts(top.request.board).norms
    hardest = min(nearest_step(top.request.grade.middle), norms.hardest)
    steps = (max(hardest - abs(place - peak), norms.easiest) for place in range(count))
    options = (replace(top.options, grade=font(step)) for step in steps)
    return [replace(read_order(engine, each, Profile()), notes=top.notes) for each in options]
