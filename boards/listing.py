"""A real climb as a catalogue lists it."""

from dataclasses import dataclass
from typing import NamedTuple

from boards.climb import Climb

USUAL_FOOT_RULE = "Feet follow hands, plus the kickboard"


class Stats(NamedTuple):
    """What the community says of a climb at one angle."""

    angle: int
    difficulty: float
    ascents: int
    quality: float | None  # stars, on the source's own scale
    benchmark: bool


@dataclass(frozen=True, slots=True)
class Listing:
    """Its name, setter and rule are someone else's text."""

    uuid: str  # lower case, without hyphens
    name: str
    setter: str
    climb: Climb
    rule: str
    stats: tuple[Stats, ...]

    def at(self, angle: int) -> Stats | None:
        return next((stats for stats in self.stats if stats.angle == angle), None)

    @property
    def ascents(self) -> int:
        return sum(stats.ascents for stats in self.stats)

    @property
    def usual_angle(self) -> int | None:
        return max(self.stats, key=lambda stats: stats.ascents).angle if self.stats else None
