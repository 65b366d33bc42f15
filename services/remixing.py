"""Options for a new climb that starts from existing ones."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from enum import StrEnum

from boards.errors import UserError
from boards.grades import font, nearest_step
from boards.options import write_sets
from services.engine import Engine
from services.grading import Answer, grade
from services.profiles import Profile
from services.reading import read_subject
from services.setting import Order, SetOptions, read_order, recipe_options


class Change(StrEnum):
    SIMILAR = "similar"
    EASIER = "easier"
    HARDER = "harder"


STEPS = {Change.SIMILAR: 0, Change.EASIER: -2, Change.HARDER: 2}  # about one V grade


def another(engine: Engine, answer: Answer) -> SetOptions:
    """The same request again or, for a climb that was only graded, a new one of its grade."""
    return recipe_options(answer.origin.recipe) if answer.origin else _like(engine, answer, 0)


def remix(engine: Engine, answer: Answer, change: Change) -> SetOptions:
    return replace(_like(engine, answer, STEPS[change]), remix=answer.subject.climb.frames)


def blend(engine: Engine, first: Answer, second: Answer) -> SetOptions:
    if first.board is not second.board:
        raise UserError("The two climbs must be on the same board.")
    norms = engine.models.facts(first.board).norms
    middle = min(max((first.smooth + second.smooth) / 2, norms.easiest), norms.hardest)
    between = f"{first.subject.climb.frames} {second.subject.climb.frames}"
    return replace(_like(engine, first, 0), grade=font(middle), between=between, model="vae")


def order_from_text(
    engine: Engine, climbs: Sequence[str], change: Change, given: SetOptions, profile: Profile
) -> Order:
    """A remix of one climb, or a blend of two. The options that were given come first."""
    first, *others = (
        grade(engine.models, read_subject(engine, text, given.board, given.angle, profile))
        for text in climbs
    )
    derived = blend(engine, first, others[0]) if others else remix(engine, first, change)
    if given.size:
        derived = replace(derived, sets=None)
    kept = {name: value for name, value in asdict(given).items() if value is not None}
    order = read_order(engine, replace(derived, **kept), profile)
    notes = [note for each in (first, *others) for note in each.subject.notes]
    return replace(order, notes=list(dict.fromkeys([*notes, *order.notes])))


def _like(engine: Engine, answer: Answer, steps: int) -> SetOptions:
    """For the same wall and angle, `steps` harder."""
    subject, board = answer.subject, answer.board
    norms = engine.models.facts(board).norms
    current = nearest_step(answer.difficulty)
    target = min(max(current + steps, norms.easiest), norms.hardest)
    if steps and (target - current) * steps <= 0:
        end = "hardest" if steps > 0 else "easiest"
        raise UserError(f"{font(current, board)} is already the {end} grade on the {board.title}.")
    fitting = board.default_wall if subject.wall is board.whole_wall else subject.wall
    wall = subject.preferred_wall or fitting
    return replace(
        recipe_options(answer.origin.recipe) if answer.origin else SetOptions(),
        board=board.name,
        grade=font(target),
        angle=subject.angle,
        size=str(wall.id),
        sets=write_sets(wall.sets),
        remix=None,
        between=None,
    )
