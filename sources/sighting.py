"""What the image readers share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boards.board import Board, Role, Wall

Pixels = NDArray[np.uint8]  # (height, width, 3)


@dataclass(frozen=True)
class Sighting:
    holds: tuple[tuple[int, Role], ...]
    board: Board | None  # None if the image does not tell which MoonBoard it is
    angle: int | None = None
    wall: Wall | None = None
    rows: int = 0  # of a MoonBoard


def colour_distance(pixels: Pixels, colour: tuple[int, ...]) -> NDArray[np.int16]:
    """The sum of the differences in red, green and blue."""
    red, green, blue = (np.abs(pixels[..., c].astype(np.int16) - colour[c]) for c in range(3))
    return np.asarray(red + green + blue)
