"""Fine-tunes the grader on grade votes, by changing how hard it takes single holds to be.

A few hundred votes cannot move the whole network without noise taking over. Each club also gets
an offset, which is then dropped: one stiff wall must not change everyone's grades.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy

import numpy as np
import torch

from boards.batch import ClimbBatch, Ints
from boards.grades import EASIEST
from boards.opinions import Numbers, evidence, posterior
from inference.grader import Grader
from inference.networks.grader import GraderNetwork
from training.feedback import (
    CONVINCING,
    FOLDS,
    Ballots,
    Feedback,
    Verdict,
    shortage,
    standard_errors,
)

WIDE = 2.0  # a prior on a climb's offset that lets the votes speak
CLIMB_VARIANCE = 0.3  # of what sets a climb apart, beyond its holds
# Most holds are as the data says; a few are not. Deviations are in steps.
ODD_SHARE, ODD_SPREAD, USUAL_SPREAD, CLUB_SPREAD = 0.04, 1.3, 0.06, 1.0
SWEEPS = 25
MOST_DRIFT = 1.0  # mean change on ordinary climbs: about the grader's own error


def tune_grader(
    network: GraderNetwork, votes: Sequence[Feedback], ordinary: Callable[[], ClimbBatch]
) -> tuple[GraderNetwork, Verdict]:
    """Gives the network unchanged unless the verdict adopts the new one."""
    votes = [vote for vote in votes if vote.grade_range]
    if lacking := shortage(votes, "grade votes"):
        return network, lacking
    ballots, grader = Ballots.of(votes), Grader(network)
    predicted = grader.estimate(ballots.climbs, ballots.angles).smooth.astype(float)
    offsets, precisions = _observations(votes, ballots, predicted)
    rows, uses = _hold_uses(network, ballots.climbs)
    clubs = np.eye(ballots.clubs.max() + 1)[ballots.clubs]
    features, folds = np.hstack([clubs, uses]), ballots.folds

    gains = np.zeros(len(offsets))
    for fold in range(FOLDS):
        held = folds == fold
        for sign, columns in ((1, clubs), (-1, features)):
            effects = _effects(columns[~held], offsets[~held], precisions[~held], clubs.shape[1])
            gains[held] += sign * (precisions * np.square(offsets - columns @ effects))[held]
    if (score := standard_errors(gains)) < CONVINCING:
        return network, Verdict(
            False, f"held-back votes improve by {score:.1f} standard errors, not {CONVINCING}"
        )

    effects = _effects(features, offsets, precisions, clubs.shape[1])[clubs.shape[1] :]
    tuned = deepcopy(network)
    tuned.hardness.weight[rows, 0] += torch.from_numpy(
        effects * _latent_per_step(network, ballots, predicted)
    ).float()
    pool = ordinary()
    before, after = (
        each.smooth(pool, pool.board.default_angle) for each in (grader, Grader(tuned))
    )
    drift = float(np.abs(after - before).mean())
    if drift > MOST_DRIFT:
        return network, Verdict(False, f"ordinary climbs would move by {drift:.2f} steps")
    return tuned, Verdict(
        True,
        f"held-back votes improve by {score:.1f} standard errors, "
        f"and ordinary climbs move by {drift:.2f} steps",
    )


def _observations(
    votes: Sequence[Feedback], ballots: Ballots, predicted: Numbers
) -> tuple[Numbers, Numbers]:
    """How much harder than predicted each climb felt, as a normal estimate and its precision."""
    likelihood = evidence(np.array([vote.grade_range for vote in votes]), predicted[ballots.group])
    mean, variance = posterior(likelihood * ballots.weights[:, None], ballots.group, WIDE)
    precision = np.maximum(1 / variance - WIDE**-2, 0.05)  # with the prior taken out again
    return (mean / variance / precision).clip(-4, 4), 1 / (1 / precision + CLIMB_VARIANCE)


def _hold_uses(network: GraderNetwork, climbs: ClimbBatch) -> tuple[Ints, Numbers]:
    """The rows of the hardness table that are in use, and (climbs, those rows) counts."""
    holds = torch.from_numpy(climbs.places + network.vocabulary.spans[climbs.board].start)
    rows, columns = np.unique(
        network.table_rows(holds, torch.from_numpy(climbs.roles)).numpy()[climbs.lit],
        return_inverse=True,
    )
    uses = np.zeros((len(climbs), len(rows)))
    np.add.at(uses, (climbs.lit.nonzero()[0], columns), 1)
    return rows, uses


def _effects(features: Numbers, offsets: Numbers, precisions: Numbers, clubs: int) -> Numbers:
    """Posterior means under a two-normal prior, one coordinate at a time. Clubs come first."""
    columns = np.ascontiguousarray(features.T)
    information = np.square(columns) @ precisions
    effects, residuals = np.zeros(len(columns)), offsets.copy()
    prior_odds = np.log([1 - ODD_SHARE, ODD_SHARE])
    for sweep in range(SWEEPS):
        # The strongest holds go first, before their neighbours can share out their effect.
        strength = np.abs(columns @ (precisions * residuals) + information * effects) / np.sqrt(
            information + 1
        )
        for column in [*range(clubs), *(clubs + np.argsort(-strength[clubs:]) if sweep else ())]:
            pull = (
                columns[column] @ (precisions * residuals) + information[column] * effects[column]
            )
            spreads = np.array([CLUB_SPREAD] * 2 if column < clubs else [USUAL_SPREAD, ODD_SPREAD])
            variances = 1 / (information[column] + spreads**-2)
            odds = prior_odds + np.log(variances / spreads**2) / 2 + pull**2 * variances / 2
            effect = pull * (np.exp(odds - np.logaddexp(*odds)) @ variances)
            residuals -= columns[column] * (effect - effects[column])
            effects[column] = effect
    return effects


def _latent_per_step(network: GraderNetwork, ballots: Ballots, predicted: Numbers) -> float:
    """The mean gap between the board's thresholds, over the grades that were voted on."""
    thresholds = network.thresholds(torch.tensor(network.vocabulary.number(ballots.climbs.board)))
    first, last = (
        (np.quantile(predicted, [0.1, 0.9]).round() - EASIEST + (-1, 1))
        .clip(0, len(thresholds) - 1)
        .astype(int)
    )
    return float(thresholds[last] - thresholds[first]) / int(last - first)
