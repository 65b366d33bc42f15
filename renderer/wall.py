"""The picture of a climb on its wall."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw

from boards.board import COLUMN_LETTERS, Board, Role, Wall
from boards.climb import Climb
from boards.layout import TAPE_CELL, TAPE_HEIGHT, TAPE_LEFT, WIDTH, Layout, layout, tape
from renderer.palette import ACCENT, FOOTHOLD, HOLD, MUTED, PANEL, WHITE, blank, ink, write
from renderer.shapes import hold_sprite, marker_sprite

CAPTION_HEIGHT = 146
MARKER_INCHES = 3.9
MARGIN = TAPE_LEFT - 2


@dataclass(frozen=True)
class Caption:
    headline: str
    aside: str = ""  # to the right of the headline
    detail: str = ""  # under it


class Canvas:
    """A wall with every hold unlit, to draw on."""

    def __init__(self, board: Board, wall: Wall) -> None:
        self.board, self.wall = board, wall
        self.layout: Layout = layout(board, wall.edges)
        self.image = _background(board, wall).copy()

    def centre(self, hold_id: int) -> tuple[float, float]:
        x, y = self.layout.centres[self.board.index[hold_id]].tolist()
        return x, y

    def colour(self, hold_id: int, colour: str) -> None:
        sprite = hold_sprite(self.board.hold(hold_id), self.layout.pixels_per_inch, colour)
        sprite.stamp(self.image, *self.centre(hold_id))

    def mark(
        self, place: tuple[float, float], role: Role, colour: str = "", size: float = 1
    ) -> None:
        radius = round(size * MARKER_INCHES * self.layout.pixels_per_inch, 1)
        marker_sprite(role, radius, colour or self.board.colours[role]).stamp(self.image, *place)

    def light(self, holds: Iterable[tuple[int, Role]]) -> None:
        holds = list(holds)
        for hold_id, role in holds:
            self.mark(self.centre(hold_id), role)
        for hold_id, role in holds:
            self.colour(hold_id, self.board.colours[role])
        x, y = MARGIN + 14, self.image.height - 22
        for role in sorted({role for _, role in holds}):
            marker_sprite(role, 8, self.board.colours[role]).stamp(self.image, x, y)
            x += 54 + write(self.image, (x + 17, y), role.label, 22, MUTED)

    def label(self, hold_id: int, text: str, colour: str) -> None:
        """A tag beside a hold, on the side that has more room."""
        x, y = self.centre(hold_id)
        side = 1 if x < WIDTH / 2 else -1
        x += side * (1.5 * MARKER_INCHES * self.layout.pixels_per_inch + 4)
        write(self.image, (x, y), f" {text} ", 24, colour, PANEL, align=(1 - side) / 2)

    def caption(self, caption: Caption) -> Image.Image:
        top = self.layout.tape_top + TAPE_HEIGHT
        write(
            self.image,
            (MARGIN, top + 40),
            caption.headline,
            52 if len(caption.headline) < 13 else 36,
        )
        write(self.image, (WIDTH - MARGIN, top + 44), caption.aside, 26, WHITE, align=1)
        write(self.image, (MARGIN, top + 89), caption.detail, 24, MUTED)
        return self.image


def draw_climb(climb: Climb, wall: Wall, angle: int, caption: Caption) -> Image.Image:
    canvas = Canvas(climb.board, wall)
    canvas.light(climb.holds)
    top = canvas.layout.tape_top
    for cell, on in enumerate(tape(climb, wall, angle)):
        if on:
            left = TAPE_LEFT + cell * TAPE_CELL
            canvas.image.paste(ink(ACCENT), (left, top, left + TAPE_CELL, top + TAPE_HEIGHT))
    return canvas.caption(caption)


@lru_cache(maxsize=64)
def _background(board: Board, wall: Wall) -> Image.Image:
    places = layout(board, wall.edges)
    image = blank(WIDTH, places.tape_top + TAPE_HEIGHT + CAPTION_HEIGHT)
    ImageDraw.Draw(image).rounded_rectangle(places.panel, 14, ink(PANEL))
    for hold, (x, y) in zip(board.holds, places.centres.tolist(), strict=True):
        if wall.has(hold):
            colour = FOOTHOLD if hold.foothold else HOLD
            hold_sprite.__wrapped__(hold, places.pixels_per_inch, colour).stamp(image, x, y)
    if grid := board.grid:
        centres = dict(zip(board.index, places.centres.tolist(), strict=True))
        inset = 4 * places.pixels_per_inch
        for column, x in {grid.column(hold): x for hold, (x, _) in centres.items()}.items():
            write(
                image, (x, places.panel[1] + inset), COLUMN_LETTERS[column], 26, MUTED, PANEL, 0.5
            )
        for row, y in {grid.row(hold): y for hold, (_, y) in centres.items()}.items():
            write(image, (places.panel[0] + inset, y), str(row), 26, MUTED, PANEL, 0.5)
    return image
