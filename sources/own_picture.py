"""Reads one of Cruxbot's own pictures back, from its tape and the colour at each hold."""

from functools import cache

import numpy as np
from PIL import ImageColor

from boards.board import Board, Wall
from boards.climb import Climb
from boards.errors import UserError
from boards.layout import (
    TAPE_CELL,
    TAPE_CELLS,
    TAPE_COLOUR,
    TAPE_GUARD,
    TAPE_HEIGHT,
    TAPE_LEFT,
    layout,
    read_tape,
    tape,
    wall_code,
)
from boards.registry import all_boards
from sources.sighting import Pixels, Sighting, colour_distance

UNLIT_COLOURS = ((89, 98, 111), (34, 40, 49))  # near enough to the holds and the panel
TAPE_TOLERANCE = 170


def read_own_picture(pixels: Pixels) -> Sighting | None:
    taped = colour_distance(pixels, ImageColor.getrgb(TAPE_COLOUR)) < TAPE_TOLERANCE
    found: dict[tuple[bool, ...], list[tuple[int, int, int]]] = {}
    for y in np.flatnonzero(taped.sum(1) >= TAPE_CELLS // 2):
        lit = np.flatnonzero(taped[y])
        left, right = int(lit[0]), int(lit[-1]) + 1
        cells = taped[
            y, (left + (np.arange(TAPE_CELLS) + 0.5) * (right - left) / TAPE_CELLS).astype(int)
        ].tolist()
        if tuple(cells[: len(TAPE_GUARD)]) == TAPE_GUARD and read_tape(cells)[0] in _walls():
            found.setdefault(tuple(cells), []).append((left, right, int(y)))
    sightings = {_read(pixels, list(cells), np.array(lines)) for cells, lines in found.items()}
    if len(sightings - {None}) == 1:
        return (sightings - {None}).pop()
    if found:
        raise UserError(
            "That picture of Cruxbot's is too small, cropped or changed to read exactly."
        )
    return None


def _read(pixels: Pixels, cells: list[bool], lines: np.ndarray) -> Sighting | None:
    """lines: (left, right, y) of each row of pixels that crosses the tape."""
    code, angle = read_tape(cells)
    board, wall = _walls()[code]
    places = layout(board, wall.edges)
    left, right, middle = lines.mean(0)
    anchor = (TAPE_LEFT, places.tape_top + TAPE_HEIGHT / 2)
    colours = [ImageColor.getrgb(colour) for colour in board.colours.values()]
    on_wall = [place for place, hold in enumerate(board.holds) if wall.has(hold)]
    # The tape's ends are known to a pixel, which matters at the top of a small picture.
    for slack in (0, -0.5, 0.5, -1, 1):
        scale = (right - left + 2 * slack) / (TAPE_CELL * TAPE_CELLS)
        points = (places.centres[on_wall] - anchor) * scale + (left - slack, middle + 0.5)
        x, y = np.floor(points).astype(int).T
        seen = pixels[y.clip(0, len(pixels) - 1), x.clip(0, pixels.shape[1] - 1)]
        nearest = np.argmin([colour_distance(seen, c) for c in (*colours, *UNLIT_COLOURS)], 0)
        roles = list(board.colours)
        holds = tuple(
            (board.holds[place].id, roles[kind])
            for place, kind in zip(on_wall, nearest.tolist(), strict=True)
            if kind < len(roles)
        )
        if tape(Climb(board, holds), wall, angle) == cells:
            return Sighting(holds, board, angle, board.wall_for([h for h, _ in holds], wall))
    return None


@cache
def _walls() -> dict[int, tuple[Board, Wall]]:
    """Sizes that differ only in their hold sets look alike, so the fullest stands for them."""
    return {
        wall_code(board, wall): (board, wall)
        for board in all_boards()
        for wall in (board.whole_wall, *sorted(board.walls, key=lambda wall: len(wall.sets)))
    }
