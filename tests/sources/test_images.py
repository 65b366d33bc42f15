import csv
import io
import random

import pytest
from PIL import Image, ImageDraw, ImageOps

from boards.errors import UserError
from boards.frames import read_frames
from boards.registry import all_boards, find_board
from renderer.wall import Caption, draw_climb
from sources.images import MAX_IMAGE_BYTES, read_image
from tests.support import BRAJ_CLIMB, KILTER, SHARED, needs_shared, random_climb

# The screenshots print each hold's name under its ring. In these two, expected.csv differs.
CORRECTIONS = {"10.png": {"p176r43": "p187r43"}, "12.png": {"p174r43": "p185r43p52r42"}}
CHANGES = {
    "as it is": (1, "PNG"),
    "jpeg": (1, "JPEG"),
    "small webp": (0.6, "WEBP"),
    "small jpeg": (0.6, "JPEG"),
}


def saved(image, zoom=1, kind="PNG"):
    buffer = io.BytesIO()
    image = image.convert("RGB").resize((round(image.width * zoom), round(image.height * zoom)))
    image.save(buffer, kind, quality=75, compress_level=1, method=0)
    return buffer.getvalue()


def sample(number):
    with (SHARED / "screenshots" / "expected.csv").open() as file:
        row = list(csv.DictReader(file))[number]
    frames = row["frames"]
    for wrong, right in CORRECTIONS.get(row["file"], {}).items():
        frames = frames.replace(wrong, right)
    image = Image.open(SHARED / "screenshots" / row["file"]).convert("RGB")
    return image, read_frames(frames, [find_board(row["board"])])


@pytest.mark.parametrize("board", all_boards())
@pytest.mark.parametrize("change", CHANGES)
def test_our_own_pictures_read_back(board, change):
    climb = random_climb(board, random.Random(change), 14)
    picture = draw_climb(climb, board.default_wall, board.angles[0], Caption("7a")).convert("RGB")
    seen = read_image(saved(ImageOps.expand(picture, 37, "#313338"), *CHANGES[change]))
    assert (seen.board, seen.holds, seen.angle) == (board, climb.holds, board.angles[0])


def test_our_picture_with_its_top_cut_off_is_refused():
    picture = draw_climb(BRAJ_CLIMB, KILTER.default_wall, 40, Caption("7a"))
    with pytest.raises(UserError, match="cropped"):
        read_image(saved(picture.crop((0, 200, *picture.size))))


@needs_shared
@pytest.mark.parametrize("number", range(10))
def test_moonboard_screenshots(number):
    image, climb = sample(number)
    for box, zoom, kind in [
        ((0, 0, 1290, 2796), 1, "PNG"),
        ((0, 0, 1290, 2796), 0.3, "JPEG"),
        ((0, 500, 1290, 2600), 0.5, "WEBP"),
        ((120, 670, 1250, 2470), 0.45, "JPEG"),
    ]:
        seen = read_image(saved(image.crop(box), zoom, kind))
        assert (seen.board, seen.holds) == (climb.board, climb.holds)


@needs_shared
@pytest.mark.parametrize(
    "box",
    [
        (0, 0, 1290, 1900),
        (0, 0, 1290, 2300),
        (0, 900, 1290, 2796),
        (250, 0, 1290, 2796),
        (0, 0, 1100, 2796),
    ],
)
def test_a_screenshot_cut_through_the_wall_is_refused(box):
    with pytest.raises(UserError):
        read_image(saved(sample(8)[0].crop(box), 0.5))


@needs_shared
def test_a_half_hidden_ring_is_refused():
    image, _ = sample(9)
    ImageDraw.Draw(image).rectangle((420, 870, 490, 1010), "white")
    with pytest.raises(UserError, match="unclear"):
        read_image(saved(image, 0.5))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"x" * (MAX_IMAGE_BYTES + 1), "larger than"),
        (lambda: b"GIF89a", "not a whole"),
        (lambda: saved(Image.new("RGB", (1, 1))), "For Kilter and Tension"),
        (lambda: saved(Image.new("RGB", (300, 500), "#ebdf68")), "whole wall"),
    ],
)
def test_other_files_are_refused(content, cause):
    with pytest.raises(UserError, match=cause):
        read_image(content())


def test_too_many_pixels_are_refused_before_decoding():
    Image.new("1", (6000, 6000)).save(buffer := io.BytesIO(), "PNG")
    with pytest.raises(UserError, match="million pixels"):
        read_image(buffer.getvalue()[:200])
