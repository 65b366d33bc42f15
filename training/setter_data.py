"""Batches for the generators: real climbs that keep the rules, in a new order every time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from boards.batch import EMPTY, ClimbBatch, Floats, Ints, Mask
from boards.board import Role
from boards.geometry import moves
from boards.norms import Norms
from boards.rules import MOST_FEET, MOST_HANDS, allowed_holds, fits_walls, keeps_rules
from boards.styles import measure
from inference.grader import Grader
from inference.networks.setting import Brief, brief_features
from inference.sampling.draft import PLACING_ORDER
from training.dataset import Rows
from training.loop import length_batches, training_device

# Shares of the examples.
OTHER_ANGLE = 0.2
NAMED_WALL = 0.25
STYLED = 0.4
FULLY_SHUFFLED = 0.35  # so that any holds can be the prompt; the rest go role by role
UNRATED_ESTEEM = 0.3


@dataclass(frozen=True)
class SetterBatch:
    brief: Brief
    places: Tensor  # (batch, slots)
    roles: Tensor


@dataclass(frozen=True)
class Examples:
    """One board's distinct climbs. Their grades are the grader's, which has less noise than the
    community's and exists at every angle."""

    climbs: ClimbBatch
    difficulties: Floats  # (climbs, board's angles)
    climbed: Floats  # (climbs, board's angles): 1 where someone has
    esteem: Floats
    styles: Floats  # (climbs, measures)
    fits: Floats  # (climbs, board's walls)

    @classmethod
    def of(cls, sources: Sequence[Rows], grader: Grader, norms: Norms) -> Examples:
        rows = Rows.joined(sources)
        board = rows.board
        rows = rows[
            is_learnable(rows.distinct, norms)[rows.climb] & np.isin(rows.angle, board.angles)
        ]
        climbed = np.zeros((len(rows.distinct), len(board.angles)), dtype=np.float32)
        climbed[rows.climb, np.searchsorted(board.angles, rows.angle)] = 1
        return cls.of_climbs(rows.distinct, climbed, _esteem(rows), grader, norms)

    @classmethod
    def of_climbs(
        cls, climbs: ClimbBatch, climbed: Floats, esteem: Floats, grader: Grader, norms: Norms
    ) -> Examples:
        styles = norms.standard_scores(measure(climbs, moves(climbs)))
        return cls(
            climbs, grader.curves(climbs), climbed, esteem, styles, fits_walls(climbs).astype("f")
        )

    def batches(
        self, name: str, rows: Ints, size: int, rng: np.random.Generator
    ) -> list[SetterBatch]:
        # The planner predicts the length. A batch of one rare length would have its gradient
        # clipped, and every plan would come out middling.
        lengths = self.climbs.lengths * (name != "planner")
        return [self.batch(each, rng) for each in length_batches(rows, lengths, size, rng)]

    def batch(self, rows: Ints, rng: np.random.Generator) -> SetterBatch:
        climbs, count = self.climbs[rows], len(rows)
        board = climbs.board

        def sometimes(share: float) -> Floats:
            return (rng.random((count, 1)) < share).astype(np.float32)

        def pick(options: Floats) -> Ints:
            return np.asarray((options * rng.random(options.shape)).argmax(1))

        angle = pick(np.maximum(self.climbed[rows], sometimes(OTHER_ANGLE)))
        named = self.fits[rows] * sometimes(NAMED_WALL)
        walls = np.where(named.any(1), 1 + pick(named), 0)
        styles = self.styles[rows]
        told = rng.random(styles.shape) < 0.4 * sometimes(STYLED)
        features = brief_features(
            self.difficulties[rows, angle],
            np.array(board.angles, dtype=np.float32)[angle],
            self.esteem[rows],
            np.where(told, styles, np.nan),
        )
        places = np.where(sometimes(0.5), climbs.mirror().places, climbs.places)
        rank = PLACING_ORDER[climbs.roles] * (1 - sometimes(FULLY_SHUFFLED))
        order = np.argsort(rank + rng.random(rank.shape) + 10 * (climbs.roles == EMPTY), axis=1)
        arrays = (
            walls,
            np.take_along_axis(places, order, 1),
            np.take_along_axis(climbs.roles, order, 1),
        )
        on_device = [torch.from_numpy(array).to(training_device()) for array in arrays]
        return SetterBatch(
            Brief(board, on_device[0], features.to(training_device())), *on_device[1:]
        )


def is_learnable(climbs: ClimbBatch, norms: Norms) -> Mask:
    allowed = allowed_holds(climbs.board, climbs.board.whole_wall)
    short = (climbs.role_counts[:, [Role.HAND, Role.FOOT]] <= (MOST_HANDS, MOST_FEET)).all(1)
    return np.asarray(short & keeps_rules(climbs, allowed, norms.reach_limit))


def epoch(
    name: str, examples: Sequence[Examples], size: int, rng: np.random.Generator
) -> list[SetterBatch]:
    batches = [
        batch
        for each in examples
        if len(each.climbs)
        for batch in each.batches(name, np.arange(len(each.climbs)), size, rng)
    ]
    return [batches[place] for place in rng.permutation(len(batches))]


def _esteem(rows: Rows) -> Floats:
    """Each climb's rank by ascents and stars, from 0 to 1. Ranks hide that star scales differ."""
    count = len(rows.distinct)
    ascents, stars = np.nan_to_num(rows.ascents), np.nan_to_num(rows.quality)
    total = np.bincount(rows.climb, ascents, count)
    typical = (ascents @ stars) / max(ascents.sum(), 1)
    rating = (np.bincount(rows.climb, ascents * stars, count) + 5 * typical) / (total + 5)
    rated, esteem = total > 0, np.full(count, UNRATED_ESTEEM, dtype=np.float32)
    esteem[rated] = _rank(2 * _rank(total[rated]) + _rank(rating[rated]))
    return esteem


def _rank(values: np.ndarray) -> Floats:
    ordered = np.sort(values)
    middle = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return np.asarray(middle / max(2 * len(values), 1), dtype=np.float32)
