"""Trains the grader: several teachers on the real grades, then one student on their mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from boards.batch import Ints
from boards.grades import STEPS
from inference.grader import Grader
from inference.networks.grader import GraderConfig, GraderNetwork, cumulative, probabilities
from inference.networks.holds import small_embedding
from training.dataset import BoardData, Rows
from training.grader_data import GraderExamples, folds, nearest_holds
from training.loop import Recipe, fit, length_batches, training_device

COVERAGE = 0.76  # of one teacher: the student errs less, and adds their disagreement
UNCLIMBED_ANGLE_WEIGHT = 0.1
Forward = Callable[..., tuple[Tensor, Tensor]]


class Opinions(nn.Module):
    """How a grade from few ascents, or from the setter alone, differs from a consensus.

    It is learnt with the grader and then dropped, so that neither shifts the grader's answers.
    """

    def __init__(self, boards: int) -> None:
        super().__init__()
        self.bias_and_noise = small_embedding(2 * boards, 2, 0.0)
        self.habits = small_embedding(2 * boards, len(STEPS) - 1, 0.0)

    def forward(
        self, kinds: Tensor, ascents: Tensor, thresholds: Tensor, location: Tensor, scale: Tensor
    ) -> Tensor:
        """(rows, steps). kinds: twice the board's number, plus one for a setter's grade."""
        doubt = ascents**-0.7
        bias, log_noise = self.bias_and_noise(kinds).T
        habits = doubt[:, None] * self.habits(kinds)
        scale = (scale.square() + 0.3 * doubt * (2 * log_noise).exp()).sqrt()
        shifted = (thresholds + 2 * habits).cummax(-1).values
        return probabilities(cumulative(shifted, location + doubt * bias, scale))


def ordinal_loss(chances: Tensor, difficulty: Tensor) -> Tensor:
    """Cross-entropy, with a grade between two steps shared between them."""
    steps = torch.tensor(STEPS, device=chances.device)
    target = (1 - (difficulty[:, None] - steps).abs()).clamp(min=0)
    return -(target * (chances + 1e-4).log()).sum(1)


def train_teacher(
    data: Sequence[BoardData],
    config: GraderConfig,
    recipe: Recipe,
    held_out_fold: int | None = None,
    checkpoint: Path | None = None,
    compiled: bool = False,
) -> GraderNetwork:
    torch.manual_seed(recipe.seed)
    network, opinions = GraderNetwork(config), Opinions(len(data))
    examples = _examples(data, network)
    forward = _forward(network, compiled)

    def loss(rows: Ints) -> Tensor:
        batch = examples.take(rows, training_device()).with_some_roles_hidden()
        location, scale = forward(batch.boards, batch.holds, batch.roles, _coin_flips(batch))
        climb, angle = batch.ascents.nonzero(as_tuple=True)
        boards, ascents = batch.boards[climb], batch.ascents[climb, angle]
        kinds, thresholds = 2 * boards + batch.by_setter[climb], network.thresholds(boards)
        chances = opinions(kinds, ascents, thresholds, location[climb, angle], scale[climb, angle])
        losses = ordinal_loss(chances, batch.difficulty[climb, angle])
        return (losses * ascents / (ascents + 2)).sum() / len(rows)

    kept, lengths = np.flatnonzero(examples.fold.numpy() != held_out_fold), examples.lengths
    fit(
        f"grader, teacher {recipe.seed}",
        nn.ModuleList([network, opinions]),
        lambda rng: length_batches(kept, lengths, recipe.batch_size, rng),
        loss,
        recipe,
        checkpoint,
    )
    for number, each in enumerate(data):
        scored = each.train.scored.difficulty
        network.whole_grades[number] = float(np.sum(scored % 1 == 0) / max(len(scored), 1))
    return network


def distil(
    data: Sequence[BoardData],
    teachers: Sequence[GraderNetwork],
    recipe: Recipe,
    checkpoint: Path | None = None,
    compiled: bool = False,
) -> GraderNetwork:
    """Teacher number n must have been trained without fold n, which calibrates the interval."""
    torch.manual_seed(recipe.seed)
    student = GraderNetwork(replace(teachers[0].config, dropout=0, hold_dropout=0, hold_noise=0))
    student.load_state_dict(teachers[0].state_dict())
    interval_scale = [_calibrate(teachers, each.train.scored) for each in data]
    examples, device = _examples(data, student), training_device()
    neighbours = nearest_holds(student.vocabulary).to(device)
    lessons = [(teacher.to(device), _forward(teacher, compiled)) for teacher in teachers]
    forward = _forward(student, compiled)

    def loss(rows: Ints) -> Tensor:
        batch = examples.take(rows, device).with_some_roles_hidden().with_holds_moved(neighbours)

        def chances(network: GraderNetwork, run: Forward, mirrored: Tensor) -> Tensor:
            latent = run(batch.boards, batch.holds, batch.roles, mirrored)
            return probabilities(cumulative(network.thresholds(batch.boards)[:, None], *latent))

        with torch.no_grad():
            target = torch.stack([chances(*each, _coin_flips(batch)) for each in lessons]).mean(0)
        answer = chances(student, forward, torch.zeros_like(batch.lettered))
        divergence = (target * ((target + 1e-5) / (answer + 1e-5)).log()).sum(2)
        return (divergence * (UNCLIMBED_ANGLE_WEIGHT + (batch.ascents > 0))).sum() / len(rows)

    everything, lengths = np.arange(len(examples)), examples.lengths
    fit(
        "grader, student",
        student,
        lambda rng: length_batches(everything, lengths, recipe.batch_size, rng),
        loss,
        recipe,
        checkpoint,
    )
    student.interval_scale.copy_(torch.tensor(interval_scale))
    return student


def _calibrate(teachers: Sequence[GraderNetwork], rows: Rows) -> float:
    """The widening at which the teachers' intervals hold enough grades that they never saw."""
    fold = folds(rows)[rows.climb]
    unseen = [(Grader(teacher), rows[fold == n]) for n, teacher in enumerate(teachers)]
    unseen = [(grader, part) for grader, part in unseen if len(part)]
    narrow, wide = 0.5, 3.0
    for _ in range(8):
        middle, inside = (narrow * wide) ** 0.5, []
        for grader, part in unseen:
            found = grader.estimate(part.batch, part.angle, middle)
            inside += ((found.low <= part.difficulty) & (part.difficulty <= found.high)).tolist()
        narrow, wide = (middle, wide) if sum(inside) < COVERAGE * len(inside) else (narrow, middle)
    return wide if unseen else 1.0


def _examples(data: Sequence[BoardData], network: GraderNetwork) -> GraderExamples:
    sources = [rows for each in data for rows in (each.train, each.no_roles_train)]
    return GraderExamples.of(sources, network.vocabulary)


def _coin_flips(batch: GraderExamples) -> Tensor:
    return torch.rand(len(batch), device=batch.boards.device) < 0.5


def _forward(network: GraderNetwork, compiled: bool) -> Forward:
    return torch.compile(network, dynamic=True) if compiled else network
