"""Notices what is hardly a climb, so that its grade comes with a warning and a wide range."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boards.batch import ClimbBatch, Floats, Ints, Mask
from boards.board import Role
from boards.geometry import Moves, span
from boards.norms import Norms
from boards.rules import MOST_ENDS, rises

METRES_PER_INCH = 0.0254
MOST_WIDENING = 4.0


@dataclass(frozen=True)
class Oddities:
    warnings: list[list[str]]  # per climb
    widening: Floats  # of the interval; 1 for an ordinary climb


def oddities(batch: ClimbBatch, moves: Moves, angles: Ints, norms: Norms) -> Oddities:
    longest, lengths, counts = moves.longest, batch.lengths, batch.role_counts
    ends = counts[:, [Role.START, Role.FINISH]]
    marked = counts[:, Role.HAND] < lengths if batch.board.grid else np.True_
    spread = np.maximum(span(batch, 0), span(batch, 1))
    unclimbed = [angle for angle in batch.board.angles if not norms.is_climbed(angle)]
    unlike = "This is unlike a real climb: "
    checks: list[tuple[Mask, float | NDArray[np.floating], str]] = [
        (
            longest > norms.reach_extreme,
            0.3 + 4 * (longest / norms.reach_extreme - 1),
            unlike + "it has a gap of {metres:.1f} m between holds.",
        ),
        (lengths < norms.fewest_holds, 1.0, unlike + "it has only {holds}."),
        (lengths > norms.most_holds, 0.7 * lengths / norms.most_holds, unlike + "it has {holds}."),
        (spread < norms.least_span, 1.0, unlike + "its hand holds go almost nowhere."),
        (marked & (ends == 0).any(1), 0.3, "It lacks a start or a finish; is it cut off?"),
        ((ends > MOST_ENDS).any(1), 0.3, "It has more than two starts or finishes."),
        (~rises(batch), 0.3, "Its finish is not above its start."),
        (np.isin(angles, unclimbed), 0.3, "Hardly anyone has climbed this board at this angle."),
    ]
    warnings: list[list[str]] = [[] for _ in range(len(batch))]
    widening = np.ones(len(batch), dtype=np.float32)
    for applies, doubt, text in checks:
        widening += applies * doubt
        for row in np.flatnonzero(applies):
            holds = "one hold" if lengths[row] == 1 else f"{lengths[row]} holds"
            warnings[row].append(text.format(metres=longest[row] * METRES_PER_INCH, holds=holds))
    return Oddities(warnings, np.minimum(widening, MOST_WIDENING))
