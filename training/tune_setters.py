"""Fine-tunes the generators on likes and dislikes.

A small model of the members' taste scores the GPT's own climbs, and each generator learns the
well-scored ones. Only what belongs to the board is trained, so other boards cannot drift.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

import numpy as np
import torch

from boards.batch import ClimbBatch
from boards.geometry import moves
from boards.norms import Norms
from boards.opinions import Numbers
from boards.styles import measure
from inference.models import Models
from inference.networks.holds import Network
from inference.sampling.plans import USUAL_ESTEEM
from training.feedback import (
    CONVINCING,
    FOLDS,
    Ballots,
    Feedback,
    Verdict,
    shortage,
    standard_errors,
)
from training.loop import Recipe, fit, training_device
from training.setter_data import Examples, SetterBatch, is_learnable
from training.setter_losses import LOSSES

TRAINED = ("brief.board.weight", "identity.weight", "role_bias.weight")
RECIPE = Recipe(6, batch_size=64, learning_rate=1.2e-2, weight_decay=0, embedding_decay=0)
STRENGTH = 1.2  # the log of how much more often a climb is learnt, per deviation of appeal
HELD_BACK_SCORE = 1.0  # standard errors, on top of the taste's own test
MOST_DRIFT = 0.15  # of the loss on ordinary climbs
MOST_SCORED = 400
TRAIT_PENALTY, HOLD_PENALTY = 10.0, 40.0


def tune_setters(
    models: Models,
    networks: Mapping[str, Network],
    votes: Sequence[Feedback],
    ordinary: Callable[[], ClimbBatch],
) -> dict[str, tuple[Network, Verdict]]:
    """Gives each network unchanged unless its verdict adopts the new one."""

    def refusal(verdict: Verdict) -> dict[str, tuple[Network, Verdict]]:
        return {name: (network, verdict) for name, network in networks.items()}

    votes = [vote for vote in votes if vote.liked]
    if lacking := shortage(votes, "likes or dislikes"):
        return refusal(lacking)
    ballots = Ballots.of(votes)
    norms, folds = models.facts(ballots.climbs.board).norms, ballots.folds
    liked = np.array([vote.liked for vote in votes]) * ballots.weights
    counts = np.bincount(ballots.group, ballots.weights)
    scores = (np.bincount(ballots.group, liked) - counts * liked.sum() / counts.sum()) / (
        counts + 1
    )
    traits = _traits(ballots.climbs, norms)
    guessed = np.zeros(len(scores))
    for fold in range(FOLDS):
        guessed[folds == fold] = _taste(
            traits[folds != fold], scores[folds != fold], traits[folds == fold]
        )
    if (score := standard_errors(guessed * scores)) < CONVINCING:
        return refusal(
            Verdict(
                False,
                f"held-back likes follow a taste by {score:.1f} standard errors, not {CONVINCING}",
            )
        )

    pool, held = ordinary(), np.isin(folds, (0, 1))
    # Graded climbs may be anything, but the generators' losses are defined within the rules.
    tested = np.flatnonzero(held & is_learnable(ballots.climbs, norms))[:MOST_SCORED]
    if len(tested) < FOLDS:
        return refusal(Verdict(False, "too few of the held-back climbs keep the setting rules"))
    examples = _examples(models, pool, norms)
    appeal = _taste(traits[~held], scores[~held], _traits(pool, norms))
    weights = np.exp(STRENGTH * ((appeal - appeal.mean()) / (appeal.std() + 1e-9)).clip(-2, 2))
    held_back = _examples(models, ballots.climbs[tested], norms)
    outcomes = {}
    for name, network in networks.items():
        tuned = _trained(name, network, examples, weights / weights.sum())
        gains = _losses(name, network, held_back) - _losses(name, tuned, held_back)
        score = standard_errors((gains - gains.mean()) * scores[tested])
        before, after = (
            _losses(name, each, examples, repeats=1).mean() for each in (network, tuned)
        )
        drift = after / before - 1
        adopted = bool(score >= HELD_BACK_SCORE and drift <= MOST_DRIFT)
        reason = (
            f"it favours held-back likes by {score:.1f} standard errors, "
            f"and its loss on ordinary climbs changes by {drift:+.1%}"
        )
        outcomes[name] = (tuned if adopted else network, Verdict(adopted, reason))
    return outcomes


def _traits(climbs: ClimbBatch, norms: Norms) -> Numbers:
    """Style, length, place on the wall and lit holds, scaled so that one penalty suits them all."""
    hands, positions = climbs.hands, climbs.board.positions
    places = (positions - positions.mean(0)) / positions.std(0) * 2
    centre = (places[climbs.places] * hands[..., None]).sum(1) / hands.sum(1, keepdims=True).clip(1)
    style = norms.standard_scores(measure(climbs, moves(climbs))).clip(-3, 3)
    lit = np.zeros((len(climbs), len(positions)))
    lit[climbs.lit.nonzero()[0], climbs.places[climbs.lit]] = 1
    broad = np.column_stack([style, centre, hands.sum(1) / 2])
    return np.hstack([broad / TRAIT_PENALTY**0.5, lit / HOLD_PENALTY**0.5])


def _taste(traits: Numbers, scores: Numbers, others: Numbers) -> Numbers:
    """Ridge regression."""
    centre = traits.mean(0)
    traits = traits - centre
    gram = traits.T @ traits + np.eye(len(centre))
    return np.asarray((others - centre) @ np.linalg.solve(gram, traits.T @ scores))


def _examples(models: Models, climbs: ClimbBatch, norms: Norms) -> Examples:
    climbed = np.array([sum(norms.grade_counts[angle]) > 0 for angle in climbs.board.angles], "f")
    esteem = np.full(len(climbs), USUAL_ESTEEM, "f")
    return Examples.of_climbs(
        climbs, np.tile(climbed, (len(climbs), 1)), esteem, models.grader, norms
    )


def _trained(name: str, network: Network, examples: Examples, chances: Numbers) -> Network:
    tuned = deepcopy(network)
    for key, parameter in tuned.named_parameters():
        parameter.requires_grad_(key in TRAINED)

    def batches(rng: np.random.Generator) -> list[SetterBatch]:
        drawn = rng.choice(len(chances), len(chances), p=chances)
        return examples.batches(name, drawn, RECIPE.batch_size, rng)

    fit(name, tuned, batches, lambda batch: LOSSES[name](tuned, batch).mean(), RECIPE)
    return tuned.requires_grad_(False)


@torch.no_grad()
def _losses(name: str, network: Network, examples: Examples, repeats: int = 16) -> Numbers:
    """Per climb, with the same shuffles and noise for every network."""
    rows = np.arange(min(len(examples.climbs), MOST_SCORED))
    rng, total = np.random.default_rng(0), np.zeros(len(rows))
    torch.manual_seed(0)
    network.to(training_device())
    for _ in range(repeats):
        total += LOSSES[name](network, examples.batch(rows, rng)).cpu().numpy()
    network.cpu()
    return total / repeats
