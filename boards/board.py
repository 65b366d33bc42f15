"""A board: its holds, wall sizes, angles and role codes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

USUAL_ANGLE = 40
COLUMN_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Role(IntEnum):
    START = 0
    HAND = 1
    FINISH = 2
    FOOT = 3

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Hold:
    """Lengths are inches with y up; directions are degrees anticlockwise from the right."""

    id: int
    x: float
    y: float
    set_id: int
    length: float | None
    width: float | None
    tilt: float | None
    pull: float | None
    hole_id: int | None
    mirror_id: int | None
    foothold: bool


@dataclass(frozen=True)
class Wall:
    """One size of a board, with the hold sets that are on it."""

    id: int
    name: str
    edges: tuple[float, float, float, float]  # left, right, bottom, top
    sets: tuple[int, ...]

    def has(self, hold: Hold) -> bool:
        left, right, bottom, top = self.edges
        return left < hold.x < right and bottom < hold.y < top and hold.set_id in self.sets


@dataclass(frozen=True)
class Grid:
    """Lettered columns and numbered rows, which give holds names such as G2."""

    columns: int
    rows: int
    highest_start_row: int
    setup_id: int

    def hold_id(self, column: int, row: int) -> int:
        return (row - 1) * self.columns + column + 1

    def row(self, hold_id: int) -> int:
        return (hold_id - 1) // self.columns + 1

    def column(self, hold_id: int) -> int:
        return (hold_id - 1) % self.columns

    def name(self, hold_id: int) -> str:
        return f"{COLUMN_LETTERS[self.column(hold_id)]}{self.row(hold_id)}"


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """Each board is loaded once, so boards compare and hash by identity."""

    name: str
    title: str
    aliases: tuple[str, ...]
    maker: str
    layout_id: int
    angles: tuple[int, ...]
    role_codes: Mapping[Role, tuple[int, ...]]  # the first code is written, all are read
    colours: Mapping[Role, str]
    sets: Mapping[int, str]
    walls: tuple[Wall, ...]
    default_wall: Wall
    grid: Grid | None
    holds: tuple[Hold, ...]  # by ascending id

    def __repr__(self) -> str:
        return f"Board({self.name})"

    def __deepcopy__(self, _: object) -> Board:
        return self

    @cached_property
    def index(self) -> dict[int, int]:
        """Where each hold id stands in `holds`, and so in every per-hold array."""
        return {hold.id: place for place, hold in enumerate(self.holds)}

    @cached_property
    def roles_by_code(self) -> dict[int, Role]:
        return {code: role for role, codes in self.role_codes.items() for code in codes}

    @cached_property
    def ids_by_hole(self) -> dict[int, int]:
        return {hold.hole_id: hold.id for hold in self.holds if hold.hole_id is not None}

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        return np.array([(hold.x, hold.y) for hold in self.holds], dtype=np.float32)

    @cached_property
    def distances(self) -> NDArray[np.float32]:
        x, y = self.positions.T
        return np.asarray(np.hypot(x[:, None] - x, y[:, None] - y))

    @cached_property
    def mirrored(self) -> bool:
        return all(hold.mirror_id is not None for hold in self.holds)

    @cached_property
    def mirror_places(self) -> NDArray[np.int64]:
        """Each hold's twin, or the hold itself on a board without twins."""
        return np.array([self.index[hold.mirror_id or hold.id] for hold in self.holds])

    @property
    def has_feet(self) -> bool:
        return Role.FOOT in self.role_codes

    @property
    def default_angle(self) -> int:
        return min(self.angles, key=lambda angle: abs(angle - USUAL_ANGLE))

    def hold(self, hold_id: int) -> Hold:
        return self.holds[self.index[hold_id]]

    def hold_name(self, hold_id: int) -> str:
        return self.grid.name(hold_id) if self.grid else f"p{hold_id}"

    def wall_for(self, hold_ids: Iterable[int], preferred: Wall | None = None) -> Wall:
        """The wall to show these holds on: the preferred, the usual, or the smallest that fits."""
        holds = [self.hold(hold_id) for hold_id in hold_ids]
        for wall in (preferred, self.default_wall, *self._walls_by_size):
            if wall and all(wall.has(hold) for hold in holds):
                return wall
        return self.whole_wall

    @cached_property
    def whole_wall(self) -> Wall:
        """Every hold of the layout at once, which may be more than any real wall has."""
        left, right, bottom, top = zip(*(wall.edges for wall in self.walls), strict=True)
        edges = (min(left), max(right), min(bottom), max(top))
        return Wall(self._walls_by_size[-1].id, "all sizes", edges, tuple(self.sets))

    @cached_property
    def _walls_by_size(self) -> list[Wall]:
        return sorted(self.walls, key=lambda wall: sum(map(wall.has, self.holds)))
