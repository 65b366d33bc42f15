"""Turns a request into a draft: how many holds of each role, and which are already fixed."""

import math

import numpy as np
import torch

from boards.batch import ClimbBatch, Ints, Mask
from boards.board import Role
from boards.errors import UserError
from boards.norms import Norms
from boards.request import FEWEST_HOLDS, SetRequest
from boards.styles import Measure
from inference.networks.planner import CHOICES, FEWEST, PlannerNetwork
from inference.networks.setting import Brief, brief_features
from inference.sampling.draft import OPEN, PLACING_ORDER, Draft, choose

# (roles, plans), in the order of the planner's logits
PLANS = np.indices(CHOICES).reshape(len(Role), -1) + np.array(FEWEST)[:, None]
STYLE_SCORE = 1.3
REMIX_KEPT = 0.65
USUAL_ESTEEM = 0.7
LEAST_ESTEEM = 0.25


def draw_esteem(norms: Norms, rng: torch.Generator) -> float:
    """Any rank among the board's proven climbs. A fixed one makes climbs too alike."""
    return 1 - min(norms.proven_share, 1 - LEAST_ESTEEM) * float(torch.rand((), generator=rng))


def brief_for(request: SetRequest, difficulty: float, esteem: float) -> Brief:
    board = request.board
    styles = np.full((1, len(Measure)), np.nan, dtype=np.float32)
    for style in request.styles:
        styles[0, style.measure] = style.direction * STYLE_SCORE
    grades, angles, esteems = np.array([[difficulty], [request.angle], [esteem]], dtype=np.float32)
    sizes = [wall.id for wall in board.walls]
    wall = 0 if request.wall.id == board.default_wall.id else 1 + sizes.index(request.wall.id)
    return Brief(board, torch.tensor([wall]), brief_features(grades, angles, esteems, styles))


def draw_draft(
    planner: PlannerNetwork,
    request: SetRequest,
    brief: Brief,
    candidates: int,
    extra_hands: int,
    rng: torch.Generator,
) -> Draft:
    """extra_hands: how many more hand holds than the fewest to ask for, where there is room."""
    possible = _possible_plans(request)
    hands = PLANS[Role.HAND]
    possible &= hands >= min(hands[possible].min() + extra_hands, hands[possible].max())
    logits = planner(brief)[0].masked_fill(torch.from_numpy(~possible), -math.inf)
    counts = PLANS[:, int(choose(logits.softmax(0), rng))]
    if request.remix_of:
        slots = np.stack([_slots(request, counts, rng) for _ in range(candidates)])
    else:
        slots = np.tile(_slots(request, counts, rng), (candidates, 1, 1))
    between = ClimbBatch.of(request.board, request.between) if request.between else None
    return Draft(brief, slots[..., 1], slots[..., 0], request.allowed, between)


def _possible_plans(request: SetRequest) -> Mask:
    totals = PLANS.sum(0)
    fewest, most = np.array([request.fewest_by_role, request.most_by_role])[..., None]
    possible: Mask = ((fewest <= PLANS) & (most >= PLANS)).all(0) & (totals >= FEWEST_HOLDS)
    if request.hold_count is not None:
        possible &= totals == request.hold_count
    if not possible.any():
        raise UserError("Too few holds are left on this wall to set a climb.")
    if models := [request.remix_of] if request.remix_of else request.between:
        theirs = ClimbBatch.of(request.board, models).role_counts.mean(0)
        distance = np.abs(PLANS - theirs[:, None]).sum(0)
        possible &= distance <= distance[possible].min() + 1
    return possible


def _slots(request: SetRequest, counts: Ints, rng: torch.Generator) -> Ints:
    """(slots, 2): a place or OPEN, and a role."""
    index, left = request.board.index, counts.tolist()
    fixed = {index[hold_id]: role for hold_id, role in request.pinned}
    for role in fixed.values():
        left[role] -= 1
    if source := request.remix_of:
        kept = min(math.ceil(REMIX_KEPT * len(source.holds)), int(counts.sum()) - 1)
        for choice in torch.randperm(len(source.holds), generator=rng).tolist():
            place, role = index[source.holds[choice][0]], source.holds[choice][1]
            if (
                len(fixed) < kept
                and left[role]
                and request.allowed[role, place]
                and place not in fixed
            ):
                fixed[place] = role
                left[role] -= 1
    open_slots = [
        (OPEN, role) for role in PLACING_ORDER[: len(Role)].argsort() for _ in range(left[role])
    ]
    return np.array([*fixed.items(), *open_slots], dtype=np.int64)
