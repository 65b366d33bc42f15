"""One fixed palette for every picture: it encodes several times faster than full colour."""

import io
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from boards.layout import TAPE_COLOUR
from boards.registry import all_boards

PAGE = "#14171c"
PANEL = "#222831"
HOLD = "#59626f"
FOOTHOLD = "#454e5a"
MUTED = "#a9b2bf"
WHITE = "#ffffff"
ACCENT = TAPE_COLOUR
EASY = "#4cc9f0"
HARD = "#ff6b4a"
SUPERSAMPLING = 4
SHADES = 8


@cache
def _colours() -> np.ndarray:
    """(colours, 3): each ink, blended in steps with each ground that it is drawn on."""
    lit = sorted({colour for board in all_boards() for colour in board.colours.values()})
    pairs = [(PAGE, ink) for ink in (PANEL, MUTED, WHITE, ACCENT)]
    pairs += [(PANEL, ink) for ink in (HOLD, FOOTHOLD, MUTED, WHITE, ACCENT, EASY, HARD, *lit)]
    pairs += [(HOLD, ink) for ink in (ACCENT, EASY, HARD)]
    ramps = [np.linspace(ImageColor.getrgb(a), ImageColor.getrgb(b), SHADES) for a, b in pairs]
    return np.unique(np.concatenate(ramps).round().astype(np.uint8), axis=0)


@cache
def _palette() -> Image.Image:
    image = Image.new("P", (1, 1))
    image.putpalette(_colours().tobytes())
    return image


def to_palette(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def ink(colour: str) -> int:
    """The palette index that a colour is drawn with."""
    return to_palette(Image.new("RGB", (1, 1), colour)).tobytes()[0]


def blend(ground: str, colour: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(ground), ImageColor.getrgb(colour), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def blank(width: int, height: int, colour: str = PAGE) -> Image.Image:
    image = Image.new("P", (width, height), ink(colour))
    image.putpalette(_colours().tobytes())
    return image


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, which has little more than ASCII."""
    return ImageFont.load_default(size)


def write(
    image: Image.Image,
    place: tuple[float, float],
    text: str,
    size: int,
    colour: str = WHITE,
    ground: str = PAGE,
    align: float = 0,
) -> int:
    """Writes one line centred on a height, and gives its width. align: 0 left to 1 right."""
    line = _line(text, size, colour, ground)
    image.paste(line, (round(place[0] - align * line.width), round(place[1] - line.height / 2)))
    return line.width


@lru_cache(maxsize=1024)
def _line(text: str, size: int, colour: str, ground: str) -> Image.Image:
    weight = size / 70 if size >= 40 else 0
    line = Image.new("RGB", (round(font(size).getlength(text)) + 4, round(1.2 * size)), ground)
    middle = (2, line.height / 2)
    ImageDraw.Draw(line).text(middle, text, colour, font(size), "lm", stroke_width=weight)
    return to_palette(line)


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def gif(frames: Sequence[Image.Image], milliseconds: int) -> bytes:
    buffer = io.BytesIO()
    durations = [milliseconds] * (len(frames) - 1) + [3000]
    frames[0].save(
        buffer,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=durations,
        loop=0,
        optimize=False,
    )
    return buffer.getvalue()
