"""Ordinary climbs of a board, made by the GPT, for when no real ones are at hand."""

import numpy as np
import torch

from boards.batch import ClimbBatch
from boards.board import Board
from boards.grades import EASIEST, Grade
from boards.request import SetRequest
from boards.rules import keeps_rules
from inference.models import Models
from inference.sampling.draft import Sampling
from inference.sampling.plans import brief_for, draw_draft, draw_esteem

REQUESTS, PER_REQUEST = 250, 12


@torch.inference_mode()
def ordinary_climbs(models: Models, board: Board) -> ClimbBatch:
    """At the grades and angles at which the board is really climbed."""
    norms, rng, parts = models.facts(board).norms, torch.Generator().manual_seed(0), []
    counts = np.array([norms.grade_counts[angle] for angle in board.angles])
    cells = np.random.default_rng(0).choice(counts.size, REQUESTS, p=counts.ravel() / counts.sum())
    for angle, step in zip(*np.unravel_index(cells, counts.shape), strict=True):
        request = SetRequest(
            board, board.default_wall, board.angles[angle], Grade.near(EASIEST + step)
        )
        brief = brief_for(request, request.grade.middle, draw_esteem(norms, rng))
        draft = draw_draft(models.planner, request, brief, PER_REQUEST, 0, rng)
        drawn = ClimbBatch(board, models.gpt.fill(draft, Sampling(), rng), draft.roles)
        parts.append(drawn[keeps_rules(drawn, request.allowed, norms.reach_limit)])
    return ClimbBatch.joined(parts)
