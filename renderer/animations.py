"""Frames that show a climb being made."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from boards.batch import Floats
from boards.board import Role, Wall
from boards.climb import Climb
from renderer.palette import ACCENT, HOLD, SHADES, blend
from renderer.wall import Canvas, Caption

SHOWN_OPTIONS = 30


def choice_frames(
    climb: Climb, wall: Wall, order: Sequence[int], chances: Sequence[Floats]
) -> list[Image.Image]:
    """One frame per hold: the likeliest options glow, and the chosen one has its chance."""
    board, roles, frames = climb.board, dict(climb.holds), []
    holds = [(board.holds[place].id, roles[board.holds[place].id]) for place in order]
    for count, (place, weights) in enumerate(zip(order, chances, strict=True), 1):
        canvas = Canvas(board, wall)
        for option in np.argsort(-weights)[:SHOWN_OPTIONS].tolist():
            if shade := round((SHADES - 1) * (weights[option] / weights.max()) ** 0.5):
                canvas.colour(board.holds[option].id, blend(HOLD, ACCENT, shade / (SHADES - 1)))
        canvas.light(holds[:count])
        hold_id, role = holds[count - 1]
        chance = weights[place] / weights.sum()
        canvas.label(hold_id, f"{chance:.0%}" if chance >= 0.01 else "<1%", ACCENT)
        detail = "Amber: the holds that it considered"
        frames.append(canvas.caption(Caption(f"Hold {count}", role.label, detail)))
    return frames


def denoising_frames(
    climb: Climb, wall: Wall, order: Sequence[int], points: Sequence[Floats]
) -> list[Image.Image]:
    board, by_id, frames = climb.board, dict(climb.holds), []
    roles: list[Role] = [by_id[board.holds[place].id] for place in order]
    for step, inches in enumerate(points, 1):
        canvas = Canvas(board, wall)
        places = canvas.layout
        pixels = (
            places.centres[0] + (inches - board.positions[0]) * (1, -1) * places.pixels_per_inch
        )
        inside = pixels.clip(np.add(places.panel[:2], 20), np.subtract(places.panel[2:], 20))
        for (x, y), role in zip(inside.tolist(), roles, strict=True):
            canvas.mark((x, y), role)
        caption = Caption(f"Step {step}", f"of {len(points)}", "Noise settles into holds")
        frames.append(canvas.caption(caption))
    return frames
