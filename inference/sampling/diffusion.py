"""The DDPM as a generator: ancestral sampling, pulled onto real holds more at every step."""

import math
from itertools import pairwise

import torch
from torch import Tensor

from boards.batch import Ints
from inference.networks.ddpm import LEAST_NOISE, MOST_NOISE, PINNED_NOISE, DdpmNetwork, centred
from inference.networks.holds import BODY_INCHES
from inference.sampling.draft import (
    FORBIDDEN,
    OPEN,
    Draft,
    Generator,
    Sampling,
    Trace,
    chances,
    choose,
)

STEPS = 20
FIRST_PROJECTION = 0.9  # with less, the pull towards the mean makes moves too short


def noise_schedule(steps: int) -> list[float]:
    """Falling noise levels in inches, closest together where the line of the climb forms."""
    shares = (step / (steps - 1) for step in range(steps))
    eased = (share + 0.06 * math.sin(math.tau * share) for share in shares)
    return [MOST_NOISE * (LEAST_NOISE / MOST_NOISE) ** share for share in eased]


def step_back(
    points: Tensor, clean: Tensor, noise: float, less_noise: float, rng: torch.Generator
) -> Tensor:
    """A draw from the DDPM posterior: the points at the next noise level, given the clean ones."""
    kept = (less_noise / noise) ** 2
    fresh = torch.randn(points.shape, generator=rng)
    return clean.lerp(points, kept) + less_noise * math.sqrt(1 - kept) * fresh


class DdpmGenerator(Generator[DdpmNetwork]):
    tolerance = 0.0  # its candidates scatter more widely around the grade

    def fill(
        self, draft: Draft, sampling: Sampling, rng: torch.Generator, trace: Trace | None = None
    ) -> Ints:
        network, board = self.network, draft.brief.board
        table, positions = self._table(board), centred(torch.from_numpy(board.positions))
        roles, penalties = torch.from_numpy(draft.roles), draft.penalties()
        context = network.context(draft.brief, roles, ordered=False)
        pinned, anchors = torch.from_numpy(draft.pinned != OPEN)[..., None], positions[draft.pinned]

        def posterior(points: Tensor, noise: float) -> Tensor:
            points = torch.where(pinned, anchors, points)
            if trace:
                trace.points.append(points.numpy() + board.positions.mean(0))
            levels = torch.where(pinned, PINNED_NOISE, noise)
            logits: Tensor = network(points, levels, roles, context, table, positions)
            return logits + penalties

        points = math.hypot(MOST_NOISE, BODY_INCHES) * torch.randn(anchors.shape, generator=rng)
        for step, (noise, less_noise) in enumerate(pairwise(noise_schedule(STEPS))):
            weights = chances(posterior(points, noise), sampling)
            expected = (weights @ positions) / weights.sum(-1, keepdim=True)
            projection = FIRST_PROJECTION + (1 - FIRST_PROJECTION) * step / (STEPS - 2)
            clean = expected.lerp(positions[choose(weights, rng)[..., 0]], projection)
            points = step_back(points, clean, noise, less_noise, rng)
        return _nearest_distinct(posterior(points, LEAST_NOISE))


def _nearest_distinct(logits: Tensor) -> Ints:
    chosen = []
    for slot in range(logits.shape[1]):
        chosen.append(logits[:, slot].argmax(1))
        logits[torch.arange(len(logits)), :, chosen[-1]] = FORBIDDEN
    return torch.stack(chosen, 1).numpy()
