"""Small smooth-edged images of holds and role markers, each drawn once."""

import math
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from boards.board import Hold, Role
from renderer.palette import PANEL, SUPERSAMPLING, to_palette

UNMEASURED_INCHES = (3.8, 3.0)
SMALLEST_INCHES = 1.7


class Sprite(NamedTuple):
    image: Image.Image
    mask: Image.Image

    def stamp(self, picture: Image.Image, x: float, y: float) -> None:
        corner = (round(x) - self.image.width // 2, round(y) - self.image.height // 2)
        picture.paste(self.image, corner, self.mask)


@lru_cache(maxsize=8192)
def hold_sprite(hold: Hold, pixels_per_inch: float, colour: str) -> Sprite:
    """A rounded blob of the hold's length, width and tilt."""
    usual = (2.2, 1.8) if hold.foothold else UNMEASURED_INCHES
    length = max(hold.length or usual[0], SMALLEST_INCHES) * pixels_per_inch / 2
    width = max(hold.width or usual[1], SMALLEST_INCHES) * pixels_per_inch / 2
    turn = complex(math.cos(math.radians(hold.tilt or 0)), -math.sin(math.radians(hold.tilt or 0)))
    outline = [0.92 * turn * complex(length * x, width * y) for x, y in _BLOB]
    coverage, points = _canvas(outline)
    ImageDraw.Draw(coverage).polygon(points, 255)
    return _sprite(coverage, colour)


@lru_cache(maxsize=512)
def marker_sprite(role: Role, radius: float, colour: str) -> Sprite:
    """Start: a triangle. Hand: a circle. Finish: a square. Foot: a small diamond."""
    # No outline may reach the middle of a neighbouring hold, where pictures are read back.
    corners, first, size = {
        Role.START: (3, -90, 1.45),
        Role.HAND: (48, 0, 1.0),
        Role.FINISH: (4, 45, 1.17),
        Role.FOOT: (4, 0, 1.08),
    }[role]
    angles = [math.radians(first + 360 * corner / corners) for corner in range(corners)]
    outline = [size * radius * complex(math.cos(angle), math.sin(angle)) for angle in angles]
    coverage, points = _canvas(outline)
    thickness = round(SUPERSAMPLING * max(radius * (0.19 if role is Role.FOOT else 0.23), 2))
    ImageDraw.Draw(coverage).line([*points, *points[:2]], 255, thickness, joint="curve")
    return _sprite(coverage, colour)


def _canvas(outline: list[complex]) -> tuple[Image.Image, list[tuple[float, float]]]:
    half = SUPERSAMPLING * (math.ceil(1.12 * max(map(abs, outline))) + 2)
    points = [(half + SUPERSAMPLING * z.real, half + SUPERSAMPLING * z.imag) for z in outline]
    return Image.new("L", (2 * half, 2 * half)), points


def _sprite(coverage: Image.Image, colour: str) -> Sprite:
    coverage = coverage.reduce(SUPERSAMPLING)
    image = Image.new("RGB", coverage.size, PANEL)
    image.paste(colour, mask=coverage)
    return Sprite(to_palette(image), coverage.point(_VISIBLE, "1"))


def _squared_off(value: float) -> float:
    return math.copysign(abs(value) ** 0.8, value)


_VISIBLE = [255 * (level > 24) for level in range(256)]
_BLOB = [
    (_squared_off(math.cos(step * math.tau / 28)), _squared_off(math.sin(step * math.tau / 28)))
    for step in range(28)
]
