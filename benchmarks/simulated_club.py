"""Simulated clubs with a planted bias or taste, to see what the learning recovers.

python -m benchmarks.simulated_club
"""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from boards.batch import ClimbBatch
from boards.board import Board
from boards.geometry import moves
from boards.grades import Grade, nearest_step
from boards.opinions import Numbers
from boards.registry import find_board
from boards.request import SetRequest
from db.votes import Vote
from inference.grader import Grader
from inference.models import GENERATORS, SETTER_NETWORKS, Models
from inference.setter import Manner, set_climb
from inference.weights import load_network, save_network, weights_file
from services.engine import use_one_thread
from services.learning import feedback_of
from services.voting import calibration
from training.evaluation.tables import table
from training.ordinary import ordinary_climbs
from training.tune_grader import tune_grader
from training.tune_setters import tune_setters

VOTES, CLIMBS, MEMBERS, ANGLE = 500, 125, 12, 40
MEMBER_NOISE, CLIMB_NOISE, CARELESS = 0.8, 0.4, 0.1
PLANTED_HOLDS, PLANTED_STEPS = 4, 2.0


@dataclass(frozen=True)
class Club:
    """Its members vote on some of `pool`; the rest of the pool is for measuring."""

    models: Models
    pool: ClimbBatch
    seed: int = 0

    @classmethod
    def on(cls, models: Models, board: Board) -> Club:
        return cls(models, ordinary_climbs(models, board))

    def votes(
        self, bias: Numbers | float = 0, appeal: Numbers | float = 0, careless: float = CARELESS
    ) -> list[Vote]:
        """bias: steps harder than the grader says, and appeal: log odds of a like, per climb."""
        rng, pool = np.random.default_rng(self.seed), self.pool
        chosen = rng.choice(len(pool), CLIMBS, replace=False)
        shown = self.models.grader.smooth(pool[chosen], ANGLE)
        truth = (
            shown + np.broadcast_to(bias, len(pool))[chosen] + rng.normal(0, CLIMB_NOISE, CLIMBS)
        )
        odds = np.broadcast_to(appeal, len(pool))[chosen]
        votes = []
        for cell in rng.choice(CLIMBS * MEMBERS, VOTES, replace=False).tolist():
            row, member = divmod(cell, MEMBERS)
            opinion = int(
                np.sign(
                    nearest_step(rng.normal(truth[row], MEMBER_NOISE)) - nearest_step(shown[row])
                )
            )
            liked = 1 if rng.logistic(odds[row]) > 0 else -1
            if rng.random() < careless:
                opinion, liked = int(rng.integers(-1, 2)), int(rng.choice([-1, 1]))
            frames = pool.climb(int(chosen[row])).frames
            votes.append(
                Vote(
                    1,
                    member,
                    pool.board.name,
                    ANGLE,
                    frames,
                    float(shown[row]),
                    liked,
                    opinion,
                    None,
                    False,
                    "",
                    0,
                )
            )
        return votes

    def hard_holds(self) -> Numbers:
        """A bias for climbs that use any of a few holds, each in about a tenth of the climbs."""
        pool = self.pool
        shares = np.bincount(pool.places[pool.hands], minlength=len(pool.board.holds)) / len(pool)
        usual = np.argsort(np.abs(shares - 0.1))[: 4 * PLANTED_HOLDS]
        planted = np.random.default_rng(self.seed).choice(usual, PLANTED_HOLDS, replace=False)
        return np.asarray(PLANTED_STEPS * (np.isin(pool.places, planted) & pool.hands).sum(1))

    def share_removed(self, votes: list[Vote], bias: Numbers) -> float:
        """Of the planted bias, on the climbs that have it, by fine-tuning the grader."""
        grader = self.models.grader
        tuned, _ = tune_grader(grader.network, feedback_of(votes), lambda: self.pool)
        change = Grader(tuned).smooth(self.pool, ANGLE) - grader.smooth(self.pool, ANGLE)
        return float(1 - np.abs(bias - change)[bias > 0].mean() / bias[bias > 0].mean())

    def perverse(self, votes: list[Vote]) -> list[Vote]:
        """One more member, who calls every climb a 4a and dislikes it."""
        each_climb = {vote.frames: vote for vote in votes}.values()
        return [
            vote._replace(user_id=MEMBERS, liked=-1, opinion=-1, felt=10) for vote in each_climb
        ]


def has_big_moves(climbs: ClimbBatch, than: ClimbBatch) -> Numbers:
    return np.asarray(moves(climbs).mean > np.median(moves(than).mean), dtype=float)


def measure_club(club: Club, folder: Path) -> dict[str, float]:
    models, pool, board = club.models, club.pool, club.pool.board
    honest, bias = club.votes(), club.hard_holds()
    noise = feedback_of(club.votes(careless=1))
    networks = {
        name: load_network(models.path(name), kind) for name, kind in SETTER_NETWORKS.items()
    }
    verdicts = [tune_grader(models.grader.network, noise, lambda: pool)[1]]
    verdicts += [
        verdict for _, verdict in tune_setters(models, networks, noise, lambda: pool).values()
    ]
    liking = feedback_of(club.votes(appeal=3 * has_big_moves(pool, pool) - 1.5))
    outcomes = tune_setters(models, networks, liking, lambda: pool)
    for name, (network, _) in outcomes.items():
        save_network(weights_file(folder, name), network)
    figures = {
        "Stiff wall removed %": calibration(club.votes(bias=1)),
        "Hard holds removed %": club.share_removed(club.votes(bias), bias),
        "Noise adopted #": sum(verdict.adopted for verdict in verdicts),
        "One perverse member's pull": abs(
            calibration(honest + club.perverse(honest)) - calibration(honest)
        ),
    }
    for name in GENERATORS:
        for when, weights in (("before", models), ("after", Models(folder))):
            figures[f"{name} taste {when} %"] = has_big_moves(
                sample(weights, board, name), pool
            ).mean()
    return figures


def sample(models: Models, board: Board, model: str, count: int = 100) -> ClimbBatch:
    usual, rng = models.facts(board).norms.usual_grade(ANGLE), torch.Generator().manual_seed(0)
    request = SetRequest(board, board.default_wall, ANGLE, Grade.near(usual))
    return ClimbBatch.of(
        board, [set_climb(models, request, Manner(model), rng).climb for _ in range(count)]
    )


def main() -> None:
    use_one_thread()
    rows = {}
    for name in ("kilter-original", "moon-2016"):
        club = Club.on(Models(), find_board(name))
        for seed in range(2):
            with TemporaryDirectory() as folder:
                rows[f"{name}, club {seed + 1}"] = measure_club(
                    replace(club, seed=seed), Path(folder)
                )
    print(table("Simulated clubs", "Club", rows, with_mean=True))


if __name__ == "__main__":
    main()
