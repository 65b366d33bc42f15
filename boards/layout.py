"""Where things are in Cruxbot's pictures, for the code that draws them and that reads them back.

Under the wall runs a strip of tape. Its dashes spell the board, wall and angle, and a checksum
of the holds, so that a picture is either read exactly or not at all.
"""

from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np

from boards.batch import Floats
from boards.board import Board, Wall
from boards.climb import Climb

WIDTH = 640
MOST_WALL_HEIGHT = 860
TAPE_COLOUR = "#f2b134"
TAPE_CELL = 10
TAPE_HEIGHT = 10
TAPE_CELLS = 60
TAPE_LEFT = (WIDTH - TAPE_CELL * TAPE_CELLS) // 2
TAPE_GUARD = (True, False, True)
FIELD_BITS = (24, 4, 26)  # the board and wall, the angle, the checksum


@dataclass(frozen=True)
class Layout:
    pixels_per_inch: float
    centres: Floats  # (holds, 2) pixels, for all of the board's holds
    panel: tuple[int, int, int, int]  # left, top, right, bottom

    @property
    def tape_top(self) -> int:
        return self.panel[3] + 10


@cache
def layout(board: Board, edges: tuple[float, float, float, float]) -> Layout:
    left, right, bottom, top = edges
    x, y = board.positions.T
    inside = board.positions[(left < x) & (x < right) & (bottom < y) & (y < top)]
    margins = ([13.0, 6.0], [6.5, 12.5]) if board.grid else ([6.0, 6.0], [6.0, 6.0])
    least, most = inside.min(0) - margins[0], inside.max(0) + margins[1]
    width, height = most - least
    scale = float(min((WIDTH - 24) / width, MOST_WALL_HEIGHT / height))
    panel_left = round((WIDTH - width * scale) / 2)
    centres = np.stack([panel_left + (x - least[0]) * scale, 12 + (most[1] - y) * scale], 1)
    panel = (panel_left, 12, WIDTH - panel_left, 12 + round(height * scale))
    return Layout(scale, centres.round().astype(np.float32), panel)


def wall_code(board: Board, wall: Wall) -> int:
    name = f"{board.name} {[float(edge) for edge in wall.edges]}"
    return crc32(name.encode()) % (1 << FIELD_BITS[0])


def tape(climb: Climb, wall: Wall, angle: int) -> list[bool]:
    checksum = crc32(f"{climb.frames} {angle}".encode()) % 2 ** FIELD_BITS[2]
    fields = zip((wall_code(climb.board, wall), angle // 5, checksum), FIELD_BITS, strict=True)
    digits = "".join(f"{value:0{bits}b}" for value, bits in fields)
    return [*TAPE_GUARD, *(digit == "1" for digit in digits), *TAPE_GUARD]


def read_tape(cells: list[bool]) -> tuple[int, int]:
    """The wall's code and the angle."""
    digits = "".join("01"[cell] for cell in cells[len(TAPE_GUARD) :])
    wall_bits, angle_bits, _ = FIELD_BITS
    return int(digits[:wall_bits], 2), 5 * int(digits[wall_bits : wall_bits + angle_bits], 2)
