"""What a member's vote on a grade says about how hard the climb is."""

import math

import numpy as np
from numpy.typing import NDArray

from boards.grades import nearest_step

SPREAD = 0.5  # of the logistic noise in one person's sense of a grade, in steps
CARELESS = 0.08  # the share of votes that say nothing, which bounds the pull of any one
OFFSETS = np.linspace(-4, 4, 41)
Numbers = NDArray[np.float64]


def felt_range(shown: float, opinion: int | None, felt: float | None) -> tuple[float, float] | None:
    """Where the member put the grade. An exact grade counts before soft (-1), fair or stiff (1)."""
    if felt is not None:
        return felt - 0.5, felt + 0.5
    if opinion is None:
        return None
    step = nearest_step(shown)
    edges = (-math.inf, step - 0.5, step + 0.5, math.inf)
    return edges[opinion + 1], edges[opinion + 2]


def evidence(ranges: Numbers, predicted: Numbers) -> Numbers:
    """(votes, OFFSETS): log-likelihoods, were the climb that much harder than predicted."""
    distances = ranges[:, :, None] - predicted[:, None, None] - OFFSETS
    low, high = np.moveaxis(np.tanh(distances / (2 * SPREAD)) / 2, 1, 0)
    return np.asarray(np.log(CARELESS / 3 + (1 - CARELESS) * (high - low)))


def posterior(
    log_likelihood: Numbers, groups: NDArray[np.intp], prior: float
) -> tuple[Numbers, Numbers]:
    """The mean and variance of each group's offset, under a normal prior of that deviation."""
    totals = np.tile(-np.square(OFFSETS / prior) / 2, (int(groups.max()) + 1, 1))
    np.add.at(totals, groups, log_likelihood)
    weights = np.exp(totals - totals.max(1, keepdims=True))
    weights /= weights.sum(1, keepdims=True)
    mean = weights @ OFFSETS
    return mean, weights @ np.square(OFFSETS) - np.square(mean)
