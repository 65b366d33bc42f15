"""Every picture that an answer can have, each with its alt text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from boards.batch import ClimbBatch
from boards.board import Board, Role, Wall
from boards.errors import UserError
from boards.grades import EASIEST, Grade, Scale, both_scales, grade_range, in_scale, nearest_step
from inference.models import Models
from renderer import animations, charts, overlays
from renderer.palette import gif, png
from renderer.sheets import draw_sheet
from renderer.wall import Caption, draw_climb
from services.engine import Engine
from services.explaining import describe, explain
from services.grading import Answer
from services.setting import retrace

MOST_ON_SHEET = 25
STRONG_HARDNESS = 1.2  # steps at which a hold's colour on the map is full


@dataclass(frozen=True)
class Picture:
    frames: Sequence[Image.Image]
    text: str  # what it shows, for those who cannot see it
    milliseconds: int = 0  # per frame
    figures: object = None  # what it plots, as plain values

    @property
    def suffix(self) -> str:
        return "gif" if len(self.frames) > 1 else "png"

    def encode(self) -> bytes:
        return gif(self.frames, self.milliseconds) if len(self.frames) > 1 else png(self.frames[0])

    def save(self, path: Path) -> None:
        check_target(path, self.suffix)
        path.write_bytes(self.encode())


def check_target(path: Path, suffix: str) -> None:
    if path.suffix.lower() != f".{suffix}":
        raise UserError(f"The picture is a {suffix.upper()}, so its name must end in .{suffix}.")
    if not path.parent.is_dir():
        raise UserError(f"The folder {path.parent} does not exist.")


def climb_picture(answer: Answer, scale: Scale, prefix: str = "") -> Picture:
    subject, board = answer.subject, answer.board
    caption = _caption(answer, scale)
    caption = replace(caption, headline=prefix + caption.headline)
    parts = []
    for role in Role:
        if ids := subject.climb.with_role(role):
            names = f" ({' '.join(map(board.hold_name, ids))})" if board.grid else ""
            parts.append(f"{len(ids)} {role.label}{names}")
    text = f"{board.title} at {subject.angle}°, graded {caption.headline}. "
    text += f"Lit holds: {', '.join(parts)}."
    return Picture([draw_climb(subject.climb, subject.wall, subject.angle, caption)], text)


def sheet_picture(answers: Sequence[Answer], scale: Scale) -> Picture:
    if len(answers) == 1:
        return climb_picture(answers[0], scale)
    frames = [climb_picture(each, scale, f"{n}. ").frames[0] for n, each in enumerate(answers, 1)]
    grades = ", ".join(in_scale(each.difficulty, each.board, scale) for each in answers)
    return Picture([draw_sheet(frames)], f"{len(answers)} climbs, graded {grades}.")


def chances_picture(_: Models, answer: Answer, scale: Scale) -> Picture:
    chances: dict[str, float] = defaultdict(float)
    for step, chance in enumerate(answer.chances.tolist(), EASIEST):
        chances[in_scale(step, answer.board, scale)] += chance
    listed = ", ".join(f"{name} {chance:.0%}" for name, chance in chances.items() if chance >= 0.02)
    title = f"Chance of each grade at {answer.subject.angle}°"
    chart = charts.draw_chances(chances, in_scale(answer.difficulty, answer.board, scale), title)
    return Picture([chart], f"{title}: {listed}.", figures=chances)


def curve_picture(models: Models, answer: Answer, scale: Scale) -> Picture:
    subject, board = answer.subject, answer.board
    found = models.grader.estimate(
        ClimbBatch.of(board, [subject.climb]), np.array([board.angles]), answer.widening
    )
    bands = list(
        zip(*(each[0].tolist() for each in (found.low, found.smooth, found.high)), strict=True)
    )
    community = (
        {each.angle: each.difficulty for each in subject.listing.stats} if subject.listing else {}
    )
    listed = (
        f"{at}° {in_scale(band[1], board, scale)}"
        for at, band in zip(board.angles, bands, strict=True)
    )
    chart = charts.draw_curve(board, bands, subject.angle, community, scale)
    return Picture(
        [chart],
        f"Grade by angle: {', '.join(listed)}.",
        figures={at: round(band[1], 3) for at, band in zip(board.angles, bands, strict=True)},
    )


def why_picture(models: Models, answer: Answer, scale: Scale) -> Picture:
    subject, found = answer.subject, explain(models, answer.subject)
    changes = [(tweak.hold_id, tweak.role, tweak.change) for tweak in found.tweaks]
    caption = replace(_caption(answer, scale), detail="Changes are the model's, in Font steps")
    image = overlays.draw_why(subject.climb, subject.wall, found.hardest, changes, caption)
    return Picture(
        [image],
        "\n".join(describe(found, subject.climb)) or "No single hold stands out.",
        figures=asdict(found),
    )


DETAILS = {"chances": chances_picture, "angles": curve_picture, "why": why_picture}


def map_picture(
    models: Models, board: Board, wall: Wall, grade: Grade | None, scale: Scale
) -> Picture:
    """Which holds are used at a grade or, without one, which make climbs easy or hard."""
    facts = models.facts(board)
    on_wall = np.array([wall.has(hold) for hold in board.holds])

    def extremes(values: np.ndarray) -> str:
        places = np.where(on_wall, -values, np.inf).argsort()[:5].tolist()
        return " ".join(board.hold_name(board.holds[place].id) for place in places)

    if grade is None:
        values = facts.hardness / STRONG_HARDNESS
        caption = Caption("Easy and hard holds", "", f"{board.title} · blue: easier · red: harder")
        text = f"Hardest holds: {extremes(values)}. Easiest holds: {extremes(-values)}."
    else:
        facts.norms.check_grade(grade, board)
        usage = facts.usage[grade.easiest - EASIEST : grade.hardest - EASIEST + 1].mean(0)
        values = usage / max(float(np.quantile(usage[on_wall], 0.97)), 1e-6)
        name = grade.label(board) if scale is Scale.FONT else in_scale(grade.middle, board, scale)
        caption = Caption(f"Holds used at {name}", "", f"{board.title} · brighter: used more")
        text = f"Holds used most at {name}: {extremes(values)}."
    return Picture(
        [overlays.draw_map(board, wall, values, grade is None, caption)], f"{board.title}. {text}"
    )


def making_picture(engine: Engine, answer: Answer, scale: Scale) -> Picture:
    new, wall = retrace(engine, answer), answer.subject.wall
    last = climb_picture(answer, scale).frames
    if new.points:
        frames = animations.denoising_frames(new.climb, wall, new.order, new.points)
        return Picture([*frames, *last], "Scattered points settle onto the climb's holds.", 180)
    frames = animations.choice_frames(new.climb, wall, new.order, new.chances)
    return Picture([*frames, *last], "The holds are chosen one by one, each with its chance.", 900)


def pyramid_picture(grades: Sequence[float], scale: Scale) -> Picture:
    steps = [nearest_step(grade) for grade in grades]
    sends = {in_scale(step, None, scale): 0 for step in range(max(steps), min(steps) - 1, -1)}
    for step in steps:
        sends[in_scale(step, None, scale)] += 1
    listed = ", ".join(f"{name}: {count}" for name, count in sends.items() if count)
    return Picture(
        [charts.draw_pyramid(sends, f"Sends: {len(steps)}")], f"Sends by grade. {listed}."
    )


def _caption(answer: Answer, scale: Scale) -> Caption:
    board, subject = answer.board, answer.subject
    size = f" · {subject.wall.name}" if len(board.walls) > 1 else ""
    return Caption(
        both_scales(answer.difficulty, board, scale),
        f"likely {grade_range(answer.low, answer.high, board, scale)}",
        f"{subject.angle}° · {board.title}{size}",
    )
