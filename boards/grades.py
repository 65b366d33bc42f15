"""Font and V grades. One step is one Font grade; 4a is step 10."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from boards.batch import Floats, Ints
from boards.board import Board
from boards.errors import UserError, quoted

EASIEST = 10
FONT = (
    *("4a", "4b", "4c", "5a", "5b", "5c"),
    *(f"{number}{letter}{plus}" for number in "678" for letter in "abc" for plus in ("", "+")),
)
V = (0, 0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 12, 13, 14, 15, 16)
HARDEST = EASIEST + len(FONT) - 1
STEPS = range(EASIEST, HARDEST + 1)
_FONT_STEPS = dict(zip(FONT, STEPS, strict=True)) | {"5+": 13}


class Scale(StrEnum):
    FONT = "font"
    V = "v"


@dataclass(frozen=True)
class Grade:
    """A grade that someone asked for. A V grade may cover several steps."""

    easiest: int
    hardest: int

    @classmethod
    def near(cls, difficulty: float) -> Grade:
        step = nearest_step(difficulty)
        return cls(step, step)

    @property
    def middle(self) -> float:
        return (self.easiest + self.hardest) / 2

    def covers(self, difficulty: float) -> bool:
        return self.easiest <= nearest_step(difficulty) <= self.hardest

    def label(self, board: Board) -> str:
        if self.easiest == self.hardest:
            return font(self.easiest, board)
        return v_grade(self.easiest)


def nearest_step(difficulty: float) -> int:
    return min(max(math.floor(difficulty + 0.5), EASIEST), HARDEST)


def nearest_steps(difficulties: Floats) -> Ints:
    return np.asarray(np.floor(difficulties + 0.5).clip(EASIEST, HARDEST), dtype=np.int64)


def font(difficulty: float, board: Board | None = None) -> str:
    """The Font grade, spelt as the board's own app does."""
    name = FONT[nearest_step(difficulty) - EASIEST]
    return name.upper() if board and board.grid else name


def v_grade(difficulty: float) -> str:
    return f"V{V[nearest_step(difficulty) - EASIEST]}"


def in_scale(difficulty: float, board: Board | None, scale: Scale) -> str:
    return v_grade(difficulty) if scale is Scale.V else font(difficulty, board)


def both_scales(difficulty: float, board: Board | None, first: Scale = Scale.FONT) -> str:
    names = [font(difficulty, board), v_grade(difficulty)]
    return " / ".join(reversed(names) if first is Scale.V else names)


def grade_range(low: float, high: float, board: Board | None, scale: Scale = Scale.FONT) -> str:
    return " to ".join(dict.fromkeys(in_scale(end, board, scale) for end in (low, high)))


def read_grade(text: str) -> Grade:
    """Reads `7a+`, `f7A+`, `V 7`, `7a+/V7`, or a step from 10 to 33."""
    compact = re.sub(r"""[\s"'`“”‘’)]""", "", text.lower()).rstrip(".")
    grades = [_read_one(part, text) for part in re.split(r"[/(]", compact)]
    easiest = max(grade.easiest for grade in grades)
    hardest = min(grade.hardest for grade in grades)
    if easiest > hardest:
        raise UserError(f"{quoted(text)} names two different grades; give one of them.")
    return Grade(easiest, hardest)


def read_grade_range(text: str) -> Grade:
    """One grade, or two in either order with a dash or `to` between them."""
    ends = [read_grade(end) for end in re.split(r"-|–|\.\.+|\bto\b", text.lower(), maxsplit=1)]
    return Grade(min(end.easiest for end in ends), max(end.hardest for end in ends))


def _read_one(part: str, text: str) -> Grade:
    if step := _FONT_STEPS.get(re.sub(r"^(font|fb|f)", "", part)):
        return Grade(step, step)
    if steps := [step for step, v in zip(STEPS, V, strict=True) if part == f"v{v}"]:
        return Grade(steps[0], steps[-1])
    if re.fullmatch(r"\d\d([.,]\d+)?", part):
        number = float(part.replace(",", "."))
        if EASIEST - 0.5 <= number < HARDEST + 0.5:
            return Grade.near(number)
    raise UserError(
        f"{quoted(text)} is not a grade; use Font from 4a to 8c+, such as 7a+, or V0 to V16."
    )
