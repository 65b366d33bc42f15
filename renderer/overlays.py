"""Pictures that say something about single holds: maps of a board, and why a climb is hard."""

from collections.abc import Mapping, Sequence

from PIL import Image

from boards.batch import Floats
from boards.board import Board, Role, Wall
from boards.climb import Climb
from renderer.palette import ACCENT, EASY, HARD, HOLD, SHADES, WHITE, blend
from renderer.wall import Canvas, Caption


def draw_map(
    board: Board, wall: Wall, values: Floats, signed: bool, caption: Caption
) -> Image.Image:
    """values: per hold, from 0 to 1, or from -1 (easy) to 1 (hard) if signed."""
    canvas = Canvas(board, wall)
    for hold, value in zip(board.holds, values.clip(-1, 1).tolist(), strict=True):
        if wall.has(hold) and (shade := round(abs(value) * (SHADES - 1))):
            colour = (HARD if value > 0 else EASY) if signed else ACCENT
            canvas.colour(hold.id, blend(HOLD, colour, shade / (SHADES - 1)))
    return canvas.caption(caption)


def draw_why(
    climb: Climb,
    wall: Wall,
    hardest: int | None,
    changes: Sequence[tuple[int, Role, float]],  # a hold to add or drop, and the grade's change
    caption: Caption,
) -> Image.Image:
    canvas = Canvas(climb.board, wall)
    canvas.light(climb.holds)
    labels: Mapping[int, tuple[str, str]] = {
        hold_id: (
            f"{'drop' if hold_id in climb.hold_ids else 'add'} {delta:+.1f}",
            HARD if delta > 0 else EASY,
        )
        for hold_id, _, delta in changes
    }
    for hold_id, role, _ in changes:
        if hold_id not in climb.hold_ids:
            canvas.mark(canvas.centre(hold_id), role, WHITE)
            canvas.colour(hold_id, WHITE)
    if hardest is not None:
        canvas.mark(canvas.centre(hardest), Role.HAND, ACCENT, 1.45)
        also = f", {labels[hardest][0]}" if hardest in labels else ""
        labels = {**labels, hardest: (f"hardest{also}", ACCENT)}
    for hold_id, (text, colour) in labels.items():
        canvas.label(hold_id, text, colour)
    return canvas.caption(caption)
