"""The walls and grade scale that stand in for options that a member leaves out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from boards.board import Board, Wall
from boards.grades import Scale
from boards.options import read_angle, read_wall, write_sets
from boards.registry import find_board
from db import clubs
from db.database import Database

FIRST_BOARD = "kilter-original"


@dataclass(frozen=True)
class HomeWall:
    board: Board
    wall: Wall
    angle: int
    fixed: bool = False

    @classmethod
    def read(
        cls, board: str, size: str | None, sets: str | None, angle: int | None, fixed: bool
    ) -> HomeWall:
        found = find_board(board)
        chosen = found.default_angle if angle is None else read_angle(angle, found)
        return cls(found, read_wall(found, size, sets), chosen, fixed)

    def describe(self) -> str:
        sets = ", ".join(self.board.sets[set_id] for set_id in self.wall.sets)
        angle = f"fixed at {self.angle}°" if self.fixed else f"usually at {self.angle}°"
        return f"{self.board.title}, {self.wall.name} ({sets}), {angle}"


@dataclass(frozen=True)
class Profile:
    walls: tuple[HomeWall, ...] = ()  # the main one first
    scale: Scale = Scale.FONT
    calibrations: Mapping[str, float] = field(default_factory=dict)  # steps, by board name

    @property
    def boards(self) -> list[Board]:
        return [home.board for home in self.walls]

    def home(self, board: Board) -> HomeWall | None:
        return next((home for home in self.walls if home.board is board), None)

    def board(self, text: str | None, notes: list[str]) -> Board:
        if text:
            return find_board(text)
        if self.walls:
            return self.walls[0].board
        notes.append(f"No board was given, so this is on the {find_board(FIRST_BOARD).title}.")
        return find_board(FIRST_BOARD)

    def wall(self, board: Board, size: str | None = None, sets: str | None = None) -> Wall:
        if size or not (home := self.home(board)):
            return read_wall(board, size, sets)
        return read_wall(board, str(home.wall.id), sets) if sets else home.wall

    def angle(
        self, board: Board, text: str | int | None, notes: list[str], usual: int | None = None
    ) -> int:
        home = self.home(board)
        if text is not None and text != "":
            angle = read_angle(text, board)
            if home and home.fixed and angle != home.angle:
                notes.append(f"Your wall is fixed at {home.angle}°.")
            return angle
        if home:
            return home.angle
        angle = board.default_angle if usual is None else usual
        if len(board.angles) > 1:
            notes.append(f"No angle was given, so this is at {angle}°.")
        return angle


async def load_profile(db: Database, guild_id: int, user_id: int = clubs.CLUB) -> Profile:
    walls, scale, calibrations = await clubs.preferences(db, guild_id, user_id)
    homes: dict[str, HomeWall] = {}
    for row in walls:
        home = HomeWall.read(row.board, str(row.size), row.sets, row.angle, bool(row.fixed))
        homes.setdefault(row.board, home)
    return Profile(tuple(homes.values()), Scale(scale or Scale.FONT), calibrations)


async def save_wall(db: Database, guild_id: int, user_id: int, home: HomeWall, main: bool) -> None:
    wall = home.wall
    row = clubs.WallRow(
        user_id, home.board.name, wall.id, write_sets(wall.sets), home.angle, home.fixed
    )
    await clubs.save_wall(db, guild_id, row, main)
