"""Grades climbs with a trained network."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from boards.batch import EMPTY, ClimbBatch, Floats, Ints
from boards.grades import EASIEST
from boards.rules import fingerprints
from inference.networks.grader import ANGLE_STEP, GraderNetwork, Latent, cumulative, probabilities

INTERVAL = (0.1, 0.9)
MAX_PAIRS = 12_000  # pairs of holds in one pass, which keeps a pass inside the CPU's cache
PASSES_AT_ONCE = 2


@dataclass(frozen=True)
class Estimates:
    """In Font steps, one entry per climb."""

    probabilities: Floats  # (…, steps)
    difficulty: Floats  # the estimate with the least expected error
    smooth: Floats  # the same grade, changing evenly with the climb: for comparing climbs
    low: Floats
    high: Floats


class Grader:
    def __init__(self, network: GraderNetwork) -> None:
        self.network = network

    @torch.inference_mode()
    def estimate(self, batch: ClimbBatch, angles: Ints, widening: Floats | float = 1) -> Estimates:
        """angles: (climbs,), or (climbs, n) for several angles of each climb."""
        number = self.network.vocabulary.number(batch.board)
        columns = torch.from_numpy(angles.reshape(len(batch), -1) // ANGLE_STEP)
        location, scale = (part.gather(1, columns) for part in self._latent(batch, number))
        scale = scale * self.network.interval_scale[number] * torch.tensor(widening).view(-1, 1)
        at_most = cumulative(self.network.thresholds(torch.tensor(number)), location, scale)
        chances = probabilities(at_most).numpy().reshape(*angles.shape, -1)
        return summarise(chances, float(self.network.whole_grades[number]))

    def smooth(self, batch: ClimbBatch, angle: int) -> Floats:
        return self.estimate(batch, np.full(len(batch), angle)).smooth

    def curves(self, batch: ClimbBatch) -> Floats:
        """(climbs, board's angles)"""
        return self.estimate(batch, np.tile(batch.board.angles, (len(batch), 1))).smooth

    def _latent(self, batch: ClimbBatch, number: int) -> Latent:
        if batch.board.mirrored:
            batch = _one_way_round(batch)
        first = self.network.vocabulary.spans[batch.board].start

        @torch.inference_mode()
        def one_pass(chunk: ClimbBatch) -> Latent:
            holds, roles = torch.from_numpy(chunk.places + first), torch.from_numpy(chunk.roles)
            latent: Latent = self.network(torch.full((len(chunk),), number), holds, roles)
            return latent

        order, chunks = zip(*batch.chunks(MAX_PAIRS), strict=True)
        if len(chunks) == 1:
            parts = [one_pass(chunks[0])]
        else:  # whole passes share out over cores far better than torch's own threads do
            with ThreadPoolExecutor(PASSES_AT_ONCE) as pool:
                parts = list(pool.map(one_pass, chunks))
        back = torch.from_numpy(np.concatenate(order).argsort())
        columns: list[Tensor] = [torch.cat(part)[back] for part in zip(*parts, strict=True)]
        return Latent(*columns)


def summarise(chances: Floats, whole_grades: float) -> Estimates:
    """The median and the interval, with each step's probability spread evenly over the step.

    Where listed grades are whole steps, the error is least near the median step itself, so
    `difficulty` leans towards it by the share of the board's grades that are whole.
    """
    at_most = chances.cumsum(-1)
    levels = np.array([INTERVAL[0], 0.5, INTERVAL[1]], dtype=np.float32)
    steps = (at_most[..., None, :-1] < levels[:, None]).sum(-1)
    beyond = (np.take_along_axis(at_most, steps, -1) - levels) / np.take_along_axis(
        chances, steps, -1
    )
    within = np.minimum(0.5 - beyond, 0.499)
    low, smooth, high = np.moveaxis(EASIEST + steps + within, -1, 0).astype(np.float32)
    difficulty = smooth - 0.7 * whole_grades * within[..., 1]
    return Estimates(
        chances, difficulty, smooth, np.minimum(low, difficulty), np.maximum(high, difficulty)
    )


def _one_way_round(batch: ClimbBatch) -> ClimbBatch:
    """A climb and its mirror image become the very same input, and so get the same grade."""
    twin = batch.mirror()

    def key(climbs: ClimbBatch) -> Ints:
        by_role = ((climbs.places + 1) ** 2 * (EMPTY - climbs.roles)).sum(1)
        return np.asarray((fingerprints(climbs).astype(np.int64) << 30) + by_role)

    places = np.where((key(twin) < key(batch))[:, None], twin.places, batch.places)
    order = np.argsort(np.where(batch.lit, places, len(batch.board.holds)), axis=1)
    return ClimbBatch(
        batch.board, np.take_along_axis(places, order, 1), np.take_along_axis(batch.roles, order, 1)
    )
