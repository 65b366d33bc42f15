"""What real climbs on a board are like. Training measures it and stores it with the weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from boards.batch import Floats
from boards.board import Board
from boards.errors import UserError
from boards.grades import EASIEST, Grade, both_scales, nearest_step
from boards.styles import Measure

RARE_ROWS = 10


@dataclass(frozen=True)
class Norms:
    reach_limit: float  # inches: the longest move that a generated climb may have
    reach_extreme: float  # inches: beyond this, something is hardly a climb
    fewest_holds: int
    most_holds: int
    least_span: float  # inches, sideways or upwards
    proven_share: float  # of the climbs with ascents: those with enough for a consensus
    easiest: int
    hardest: int
    grade_counts: Mapping[int, Sequence[int]]  # rows per grade step, by angle
    measure_means: Sequence[float]
    measure_spreads: Sequence[float]
    clusters: Mapping[str, Sequence[float]]  # the centre of each style, in standard scores

    def check_grade(self, grade: Grade, board: Board) -> None:
        if grade.hardest < self.easiest or grade.easiest > self.hardest:
            ends = (both_scales(step, board) for step in (self.easiest, self.hardest))
            raise UserError(
                f"{board.title} has no climbs graded {grade.label(board)}; "
                f"its grades run from {' to '.join(ends)}."
            )

    def usual_grade(self, angle: int) -> int:
        """The median at that angle, or over all angles where few have climbed it."""
        counts = (
            self.grade_counts[angle]
            if self.is_climbed(angle)
            else np.sum(list(self.grade_counts.values()), 0)
        )
        running = np.cumsum(counts)
        return EASIEST + int(np.searchsorted(running, running[-1] / 2))

    def is_rare(self, difficulty: float, angle: int) -> bool:
        step = nearest_step(difficulty) - EASIEST
        return sum(self.grade_counts.get(angle, ())[max(step - 1, 0) : step + 2]) < RARE_ROWS

    def is_climbed(self, angle: int) -> bool:
        return sum(self.grade_counts.get(angle, ())) >= RARE_ROWS

    def can_measure(self, measure: Measure) -> bool:
        return self.measure_spreads[measure] > 0

    def standard_scores(self, measures: Floats) -> Floats:
        spreads = np.array([spread or 1 for spread in self.measure_spreads])
        return np.asarray((measures - self.measure_means) / spreads, dtype=np.float32)

    def style_tags(self, measures: Floats) -> list[str]:
        names, centres = list(self.clusters), np.array(list(self.clusters.values()))
        distances = np.square(self.standard_scores(measures)[:, None] - centres).sum(2)
        return [names[nearest] for nearest in distances.argmin(1).tolist()]
