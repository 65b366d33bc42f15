"""Several pictures on one sheet."""

import math
from collections.abc import Sequence

from PIL import Image

from renderer.palette import blank

MOST_COLUMNS = 5


def draw_sheet(pictures: Sequence[Image.Image]) -> Image.Image:
    columns = min(math.ceil(math.sqrt(len(pictures))), MOST_COLUMNS)
    width, height = (max(picture.size[axis] for picture in pictures) for axis in (0, 1))
    sheet = blank(columns * width, math.ceil(len(pictures) / columns) * height)
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place % columns * width, place // columns * height))
    return sheet
