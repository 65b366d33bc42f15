"""Sets a climb: draws candidates, keeps those within the rules, and lets the grader choose."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from boards.batch import ClimbBatch, Floats, Mask
from boards.board import Role, Wall
from boards.climb import Climb
from boards.errors import UserError
from boards.flaws import count_flaws
from boards.geometry import moves
from boards.grades import Grade
from boards.notation import with_likely_roles
from boards.request import SetRequest
from boards.rules import fingerprints, keeps_rules
from boards.styles import measure
from inference.facts import BoardFacts
from inference.models import Models
from inference.sampling.draft import OPEN, Draft, Sampling, Trace
from inference.sampling.plans import USUAL_ESTEEM, brief_for, draw_draft, draw_esteem

CANDIDATES = 8
REMIX_CANDIDATES = 24
ADDITIONS = 6  # of each role
MOST_ROUNDS = 7
AIMING_ROUNDS = 2  # rounds spent on coming closer, once there is a climb to return
CLOSE_ENOUGH = 0.49  # steps
MOST_AIM_SHIFT = 1.5
FLAW_COST = 0.6
ENOUGH_STYLE = 0.7  # standard scores


@dataclass(frozen=True)
class Manner:
    """How to set, as opposed to what."""

    model: str = "gpt"
    sampling: Sampling = Sampling()  # noqa: RUF009 (frozen)
    esteem: float | None = None  # the rank by ascents and stars of the real climbs to resemble
    choose_by_grade: bool = True


@dataclass(frozen=True)
class NewClimb:
    climb: Climb
    version: str
    order: list[int]  # places on the board, in the order in which they were chosen
    chances: list[Floats]  # (holds,) for each choice, from the GPT or the VAE
    points: list[Floats]  # (slots, 2) for each step, from the DDPM


@torch.inference_mode()
def set_climb(
    models: Models,
    request: SetRequest,
    manner: Manner,
    rng: torch.Generator,
    is_new: Callable[[Climb], bool] = lambda _: True,
) -> NewClimb:
    facts, generator = models.facts(request.board), models.generator(manner.model)
    request.check(facts.norms)
    target = float(np.clip(request.grade.middle, facts.norms.easiest, facts.norms.hardest))
    esteem = draw_esteem(facts.norms, rng) if manner.esteem is None else manner.esteem
    aim, failures = target, 0
    best: tuple[float, NewClimb] | None = None
    for attempt in range(MOST_ROUNDS):
        count = (REMIX_CANDIDATES if request.remix_of else CANDIDATES) * min(1 + failures, 3)
        count = count if manner.choose_by_grade else 1 + 2 * failures
        brief = brief_for(request, aim, esteem)
        draft = draw_draft(models.planner, request, brief, count, 2 * failures, rng)
        trace = Trace()
        drawn = ClimbBatch(
            request.board, generator.fill(draft, manner.sampling, rng, trace), draft.roles
        )
        rows = np.flatnonzero(_usable(drawn, request, facts))
        costs = np.zeros(len(rows), dtype=np.float32)
        if manner.choose_by_grade and len(rows):
            grades = models.grader.smooth(drawn[rows], request.angle)
            costs = np.maximum(np.abs(grades - target), generator.tolerance)
            costs += _style_shortfall(drawn[rows], request, facts)
            costs += FLAW_COST * count_flaws(drawn[rows])
            aim += float(np.clip(target - grades.mean(), -MOST_AIM_SHIFT, MOST_AIM_SHIFT))
        for cost, row in sorted(zip(costs.tolist(), rows.tolist(), strict=True)):
            if (best is None or cost < best[0]) and is_new(climb := drawn.climb(row)):
                steps = ([step[row] for step in kind] for kind in (trace.chances, trace.points))
                best = cost, NewClimb(climb, generator.version, drawn.places[row].tolist(), *steps)
        if best is None:
            failures += 1
        elif best[0] <= CLOSE_ENOUGH or attempt + 1 - failures >= AIMING_ROUNDS:
            break
    if best is None:
        raise UserError(
            "No new climb fits that request with every move within "
            f"{facts.norms.reach_limit:.0f} inches; allow more holds, or fix or avoid fewer."
        )
    return best[1]


@torch.inference_mode()
def likely_additions(
    models: Models, climb: Climb, wall: Wall, angle: int, difficulty: float
) -> list[tuple[int, Role]]:
    """The hand holds and feet that the GPT would most likely add to make a climb easier."""
    board, additions = climb.board, dict[int, Role]()
    request = SetRequest(board, wall, angle, Grade.near(difficulty))
    roles = [role for role in (Role.FOOT, Role.HAND) if role in board.role_codes]
    given = ClimbBatch.of(board, [with_likely_roles(climb)])
    draft = Draft(
        brief_for(request, difficulty - 1, USUAL_ESTEEM),
        np.array([[*given.roles[0], role] for role in roles]),
        np.array([[*given.places[0], OPEN] for _ in roles]),
        request.allowed,
    )
    models.gpt.fill(draft, Sampling(), torch.Generator(), trace := Trace())
    for role, chances in zip(roles, trace.chances[-1], strict=True):
        for place in np.argsort(-chances)[:ADDITIONS].tolist():
            additions.setdefault(board.holds[place].id, role)
    return list(additions.items())


def _usable(drawn: ClimbBatch, request: SetRequest, facts: BoardFacts) -> Mask:
    usable = keeps_rules(drawn, request.allowed, facts.norms.reach_limit) & ~facts.knows(drawn)
    if not request.remix_of:
        usable &= ~facts.nearly_knows(drawn)
    sources = [request.remix_of] if request.remix_of else request.between
    if sources:
        given = ClimbBatch.of(request.board, sources)
        usable &= ~np.isin(fingerprints(drawn), fingerprints(given))
        if request.remix_of:
            usable &= 2 * np.isin(drawn.places, given.places).sum(1) > given.lengths[0]
    return usable


def _style_shortfall(drawn: ClimbBatch, request: SetRequest, facts: BoardFacts) -> Floats:
    shortfall = np.zeros(len(drawn), dtype=np.float32)
    if request.styles:
        scores = facts.norms.standard_scores(measure(drawn, moves(drawn)))
        for style in request.styles:
            shortfall += np.maximum(ENOUGH_STYLE - style.direction * scores[:, style.measure], 0)
    return shortfall
