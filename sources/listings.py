"""Checks what a catalogue says of a climb, and counts what has to be left out."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from boards.board import Board
from boards.climb import Climb
from boards.errors import UserError, quoted
from boards.grades import EASIEST, HARDEST
from boards.links import plain_uuid
from boards.listing import Listing, Stats
from boards.options import read_angle

MAX_NAME = 200
MOST_REASONS = 40


@dataclass
class Skipped:
    """How many climbs or grades were left out, by reason."""

    reasons: Counter[str] = field(default_factory=Counter)

    def add(self, reason: str) -> None:
        known = reason in self.reasons or len(self.reasons) < MOST_REASONS
        self.reasons[reason if known else "Other faults."] += 1

    def keep(self, readers: Iterable[Callable[[], Listing]]) -> Iterator[Listing]:
        for read in readers:
            try:
                yield read()
            except UserError as error:
                self.add(str(error))


def make_listing(
    uuid: object, name: object, setter: object, climb: Climb, rule: object, stats: list[Stats]
) -> Listing:
    name, setter, rule = (_one_line(text) for text in (name, setter, rule))
    key = plain_uuid(_one_line(uuid))
    if not re.fullmatch("[0-9a-f]{32}", key):  # made up, but the same in the next import
        key = hashlib.sha256(
            f"{climb.board.name} {key or name} {climb.frames}".encode()
        ).hexdigest()[:32]
    return Listing(key, name, setter, climb, rule, tuple(stats))


def make_stats(
    board: Board, angle: Any, difficulty: object, ascents: object, quality: object, benchmark: bool
) -> Stats:
    steps = _number(difficulty) or 0
    if not EASIEST - 0.5 <= steps < HARDEST + 0.5:
        raise UserError("Its grade is outside 4a to 8c+.")
    if isinstance(ascents, str):  # a count, so marks before three digits group thousands
        ascents = re.sub(r"[.,'\s](?=\d{3}(?!\d))", "", ascents)
    angle = angle if angle in board.angles else read_angle(angle, board)
    return Stats(int(angle), steps, int(_number(ascents) or 0), _number(quality), benchmark)


def _number(value: Any) -> float | None:
    if value is None or value == "":
        return None
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except TypeError, ValueError, OverflowError:
        number = math.nan
    if not 0 <= number < 1e9:
        raise UserError(f"{quoted(str(value))} is not a usable number.")
    return number


def _one_line(text: object) -> str:
    line = " ".join(str(text or "").split())[:MAX_NAME]
    return (
        line if line.isprintable() else "".join(c for c in line if c.isprintable() or c == "\u200d")
    )
