"""Reach geometry of climbs."""

from dataclasses import dataclass

import numpy as np

from boards.batch import ClimbBatch, Floats, Ints, Mask


@dataclass(frozen=True)
class Moves:
    """Edges of the minimum spanning tree over the non-foot holds, each (climbs, edges)."""

    lengths: Floats  # inches; 0 in padding
    sources: Ints  # slots of the batch
    targets: Ints

    @property
    def longest(self) -> Floats:
        return np.asarray(self.lengths.max(1))

    @property
    def mean(self) -> Floats:
        count = np.maximum((self.lengths > 0).sum(1), 1)
        return np.asarray(self.lengths.sum(1) / count, dtype=np.float32)


def moves(batch: ClimbBatch) -> Moves:
    """Prim's algorithm, on all climbs at once."""
    waiting = batch.hands
    edges = max(int(waiting.sum(1).max(initial=0)) - 1, 1)
    lengths = np.zeros((len(batch), edges), dtype=np.float32)
    sources, targets = np.zeros((2, len(batch), edges), dtype=np.int64)
    rows = np.arange(len(batch))
    gap = np.full(waiting.shape, np.inf, dtype=np.float32)
    nearest = np.zeros(waiting.shape, dtype=np.int64)
    newest = waiting.argmax(1)
    for edge in range(edges):
        waiting[rows, newest] = False
        gap[rows, newest] = np.inf
        distance = batch.board.distances[batch.places[rows, newest, None], batch.places]
        closer = waiting & (distance < gap)
        np.copyto(gap, distance, where=closer)
        np.copyto(nearest, newest[:, None], where=closer)
        newest = gap.argmin(1)
        lengths[:, edge] = gap[rows, newest]
        sources[:, edge], targets[:, edge] = nearest[rows, newest], newest
    lengths[np.isinf(lengths)] = 0
    return Moves(lengths, sources, targets)


def extent(batch: ClimbBatch, chosen: Mask, axis: int) -> tuple[Floats, Floats]:
    """The least and greatest x (axis 0) or y (axis 1) of the chosen slots; ±inf where none is."""
    values = batch.board.positions[batch.places, axis]
    return np.where(chosen, values, np.inf).min(1), np.where(chosen, values, -np.inf).max(1)


def span(batch: ClimbBatch, axis: int) -> Floats:
    """How far the non-foot holds spread sideways (axis 0) or upwards (axis 1)."""
    least, greatest = extent(batch, batch.hands, axis)
    return np.asarray(np.maximum(greatest - least, 0))
