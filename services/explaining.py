"""Why a climb has its grade, by asking the grader about small changes to it."""

from dataclasses import dataclass

import numpy as np

from boards.batch import ClimbBatch
from boards.board import Role
from boards.climb import Climb
from boards.errors import UserError
from boards.geometry import moves
from boards.rules import allowed_holds
from inference.models import Models
from inference.setter import likely_additions
from services.reading import Subject

MOST_HOLDS = 40
NEIGHBOURS = 8
SHOWN_EACH_WAY = 2
NOTICEABLE = 0.05


@dataclass(frozen=True)
class Tweak:
    hold_id: int
    role: Role
    added: bool  # or else dropped
    change: float  # in Font steps


@dataclass(frozen=True)
class Explanation:
    hardest: int | None  # a hold id
    hardest_change: float  # if a typical hold nearby took its place
    tweaks: list[Tweak]


def explain(models: Models, subject: Subject) -> Explanation:
    climb, board = subject.climb, subject.climb.board
    if len(climb.holds) > MOST_HOLDS:
        raise UserError(f"Only climbs of up to {MOST_HOLDS} holds can be explained.")
    (before,) = models.grader.smooth(ClimbBatch.of(board, [climb]), subject.angle)

    def changes(variants: list[Climb]) -> list[float]:
        if not variants:
            return []
        return list(
            (models.grader.smooth(ClimbBatch.of(board, variants), subject.angle) - before).tolist()
        )

    gains = {
        hold: np.mean(changes(_swaps(subject, hold)))
        for hold in climb.holds
        if hold[1] is not Role.FOOT
    }
    hardest = min(gains, key=gains.__getitem__, default=None)
    droppable = _droppable(climb, models.facts(board).norms.reach_limit)
    addable = likely_additions(models, climb, subject.wall, subject.angle, float(before))
    dropped = changes([Climb.of(board, set(climb.holds) - {hold}) for hold in droppable])
    added = changes([Climb.of(board, (*climb.holds, hold)) for hold in addable])
    # An extra hold can always be skipped, so only additions that help and drops that hurt are real.
    easier = sorted((c, hold) for c, hold in zip(added, addable, strict=True) if c <= -NOTICEABLE)
    harder = sorted(
        (-c, hold) for c, hold in zip(dropped, droppable, strict=True) if c >= NOTICEABLE
    )
    tweaks = [Tweak(*hold, True, change) for change, hold in easier[:SHOWN_EACH_WAY]]
    tweaks += [Tweak(*hold, False, -change) for change, hold in harder[:SHOWN_EACH_WAY]]
    return Explanation(
        hardest[0] if hardest else None, float(gains[hardest]) if hardest else 0, tweaks
    )


def describe(explanation: Explanation, climb: Climb) -> list[str]:
    name, lines = climb.board.hold_name, []
    if explanation.hardest is not None:
        lines.append(
            f"Hardest hold: {name(explanation.hardest)}. With a typical hold nearby in its place, "
            f"the grade changes by {explanation.hardest_change:+.1f} steps."
        )
    for tweak in explanation.tweaks:
        verb = "Easier: add" if tweak.added else "Harder: drop"
        lines.append(
            f"{verb} the {tweak.role.label} {name(tweak.hold_id)} ({tweak.change:+.1f} steps)."
        )
    return lines


def _droppable(climb: Climb, reach_limit: float) -> list[tuple[int, Role]]:
    """Hand holds and feet without which every move is still within reach."""
    spare = [
        hold for hold in climb.holds if hold[1] in (Role.HAND, Role.FOOT) and len(climb.holds) > 2
    ]
    without = [Climb.of(climb.board, set(climb.holds) - {hold}) for hold in spare]
    before, *after = moves(ClimbBatch.of(climb.board, [climb, *without])).longest
    return [
        hold
        for hold, longest in zip(spare, after, strict=True)
        if longest <= max(before, reach_limit)
    ]


def _swaps(subject: Subject, hold: tuple[int, Role]) -> list[Climb]:
    climb, board = subject.climb, subject.climb.board
    free = allowed_holds(board, subject.wall)[Role.HAND] & [
        not each.foothold for each in board.holds
    ]
    free[[board.index[each] for each in climb.hold_ids]] = False
    nearest = np.where(free, board.distances[board.index[hold[0]]], np.inf).argsort()[:NEIGHBOURS]
    others = set(climb.holds) - {hold}
    return [
        Climb.of(board, {*others, (board.holds[place].id, hold[1])}) for place in nearest.tolist()
    ]
