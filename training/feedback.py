"""Members' votes, in the form that fine-tuning learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boards.batch import ClimbBatch, Ints
from boards.climb import Climb
from boards.opinions import Numbers
from boards.rules import fingerprints

FEWEST_MEMBERS = 4
FEWEST_CLIMBS = 25
FOLDS = 5
CONVINCING = 2.5  # standard errors by which held-back votes must improve


@dataclass(frozen=True)
class Feedback:
    """One member on one climb. The numbers only tell members and clubs apart."""

    climb: Climb
    angle: int
    club: int
    member: int
    liked: int  # 1, -1, or 0 for no answer
    grade_range: tuple[float, float] | None


@dataclass(frozen=True)
class Verdict:
    adopted: bool
    reason: str


@dataclass(frozen=True)
class Ballots:
    """Votes on one board, grouped by climb, angle and club."""

    climbs: ClimbBatch
    angles: Ints
    clubs: Ints
    group: NDArray[np.intp]  # of each vote
    weights: Numbers  # of each vote; no member weighs more than twice the median member

    @classmethod
    def of(cls, votes: Sequence[Feedback]) -> Ballots:
        groups: dict[tuple[Climb, int, int], int] = {}
        group = np.array(
            [groups.setdefault((v.climb, v.angle, v.club), len(groups)) for v in votes]
        )
        climbs, angles, clubs = zip(*groups, strict=True)
        _, member, counts = np.unique(
            [vote.member for vote in votes], return_inverse=True, return_counts=True
        )
        weights = np.minimum(1, 2 * np.median(counts) / counts[member])
        numbered = np.unique(clubs, return_inverse=True)[1]
        return cls(
            ClimbBatch.of(climbs[0].board, climbs), np.array(angles), numbered, group, weights
        )

    @property
    def folds(self) -> Ints:
        """By the set of holds, so that no climb is both learnt from and held back."""
        return fingerprints(self.climbs).astype(np.int64) % FOLDS


def shortage(votes: Sequence[Feedback], what: str) -> Verdict | None:
    members, climbs = {vote.member for vote in votes}, {vote.climb for vote in votes}
    if len(members) >= FEWEST_MEMBERS and len(climbs) >= FEWEST_CLIMBS:
        return None
    return Verdict(
        False,
        f"it needs {what} from {FEWEST_MEMBERS} members on {FEWEST_CLIMBS} climbs, and has them "
        f"from {len(members)} on {len(climbs)}",
    )


def standard_errors(gains: Numbers) -> float:
    """How far the mean of independent gains is above zero."""
    return float(gains.mean() * len(gains) ** 0.5 / (gains.std() + 1e-9))
