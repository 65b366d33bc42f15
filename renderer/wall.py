"""The picture of a climb on its wall."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageDraw

from boards.board import COLUMN_LETTERS, Board, Role, Wall
from boards.climb import Climb
from boards.layout import TAPE_CELL, TAPE_HEIGHT, TAPE_LEFT, WIDTH, Layout, layout, tape
from renderer.palette import ACCENT, FOOTHOLD, HOLD, MUTED, PANEL, WHITE, blank, font, ink, write
from renderer.shapes import hold_sprite, marker_sprite

CAPTION_HEIGHT = 146
MARKER_INCHES = 3.9
LABEL_SIZE = 24
Box = tuple[float, float, float, float]  # left, top, right, bottom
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
        self._taken: list[Box] = []  # by markers and labels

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
        self._taken.append(_box(place, 2.2 * radius, 2.2 * radius))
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
        """A tag next to a hold, wherever it hides the least."""
        (x, y), gap = self.centre(hold_id), 1.5 * MARKER_INCHES * self.layout.pixels_per_inch
        width, height = font(LABEL_SIZE).getlength(text) + 12, 1.2 * LABEL_SIZE
        across, up = gap + width / 2, gap + height / 2
        shifts = [
            (across, 0),
            (-across, 0),
            *((side * width / 3, up * way) for way in (-1, 1) for side in (0, 1, -1)),
        ]

        def hidden(centre: tuple[float, float]) -> float:
            box = _box(centre, width, height)
            outside = width * height - _overlap(box, self.layout.panel)
            return 10 * outside + sum(_overlap(box, taken) for taken in self._taken)

        centre = min(((x + dx, y + dy) for dx, dy in shifts), key=lambda c: round(hidden(c)))
        self._taken.append(_box(centre, width, height))
        write(self.image, centre, f" {text} ", LABEL_SIZE, colour, PANEL, align=0.5)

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


def _box(centre: tuple[float, float], width: float, height: float) -> Box:
    x, y = centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _overlap(a: Box, b: Box) -> float:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)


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
