"""Reads the options that describe a wall: its angle, size and hold sets."""

import re
from collections.abc import Iterable
from dataclasses import replace

from boards.board import Board, Wall
from boards.errors import UserError, quoted

_NUMBER = r"\d{1,3}(?:\.\d*)?(?:e[+-]?\d{1,2})?"
_ANGLE = re.compile(rf"['\"\s]*\+?({_NUMBER})\s*(?:[°º˚]|deg(?:rees?)?)?['\"\s.]*")


def read_angle(text: str | int, board: Board) -> int:
    match = _ANGLE.fullmatch(str(text).lower().replace(",", "."))
    if match and float(match[1]) in board.angles:
        return int(float(match[1]))
    angles = board.angles
    if len(angles) > 2:
        choices = f"{angles[0]}° to {angles[-1]}° in steps of {angles[1] - angles[0]}"
    else:
        choices = " or ".join(f"{angle}°" for angle in angles)
    raise UserError(f"{board.title} has no angle {quoted(str(text))}; it is set at {choices}.")


def read_wall(board: Board, size: str | None = None, sets: str | None = None) -> Wall:
    """A size by id or name, optionally with only some of its hold sets, by id or name."""
    wall = board.default_wall
    if size:
        names = {each.id: each.name for each in board.walls}
        wall_id = _one_of(size, names, f"a size of {board.title}")
        wall = next(each for each in board.walls if each.id == wall_id)
    if sets:
        names = {set_id: board.sets[set_id] for set_id in wall.sets}
        parts = sets.split() if re.fullmatch(r"[\d\s]+", sets) else re.split(r"[,;+/&]", sets)
        what = f"a hold set of the {wall.name} wall"
        if chosen := {_one_of(part, names, what) for part in parts if part.strip()}:
            wall = replace(wall, sets=tuple(sorted(chosen)))
    return wall


def write_sets(sets: Iterable[int]) -> str:
    return ",".join(map(str, sets))


def _one_of(text: str, names: dict[int, str], what: str) -> int:
    def spelling(name: str) -> str:
        return re.sub(r"[\W_]|hold ?set|^set ", "", name.strip().lower().replace("×", "x"))

    for key, name in names.items():
        if spelling(text) in (str(key), spelling(name)):
            return key
    choices = ", ".join(f"{key} ({name})" for key, name in names.items())
    raise UserError(f"{quoted(text)} is not {what}; choose from {choices}.")
