"""Opens a user's image within fixed limits, and reads the climb in it."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from boards.errors import UserError
from sources.moon_screenshot import read_moon_screenshot
from sources.own_picture import read_own_picture
from sources.sighting import Sighting

MAX_IMAGE_BYTES = 12 * 2**20
MAX_IMAGE_PIXELS = 25_000_000
FORMATS = ("PNG", "JPEG", "WEBP")
WORKING_PIXELS = 900_000  # enough to read from, and quick


def check_image_size(size: int) -> None:
    if size > MAX_IMAGE_BYTES:
        raise UserError(f"The image is larger than {MAX_IMAGE_BYTES // 2**20} MB.")


def read_image(content: bytes) -> Sighting:
    pixels = np.asarray(_open(content))
    if sighting := read_own_picture(pixels) or read_moon_screenshot(pixels):
        return sighting
    raise UserError(
        "That image is not a screenshot of the MoonBoard app or one of Cruxbot's own pictures, "
        "whole. For Kilter and Tension, give the climb's name or link."
    )


def _open(content: bytes) -> Image.Image:
    check_image_size(len(content))
    too_large = UserError(f"The image has more than {MAX_IMAGE_PIXELS // 10**6} million pixels.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise too_large
        ImageOps.exif_transpose(image, in_place=True)
        image = image if image.mode == "RGB" else image.convert("RGB")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise UserError("That file is not a whole PNG, JPEG or WebP image.") from error
    return image.reduce(max(1, int((image.width * image.height / WORKING_PIXELS) ** 0.5)))
