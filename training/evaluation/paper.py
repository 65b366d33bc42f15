"""The three models of Dobles, Sarmiento and Satterthwaite beside ours, on no-roles problems."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from torch import Tensor, nn

from boards.batch import Floats, Ints
from boards.board import Grid
from boards.grades import EASIEST, STEPS
from inference.models import Models
from inference.networks.grader import cumulative, probabilities
from training.dataset import BoardData, Rows
from training.evaluation.grading import agreement
from training.evaluation.tables import Figures
from training.facts import lit_holds
from training.grader import ordinal_loss
from training.loop import Recipe, fit, length_batches, training_device
from training.pipeline import TrainingRun

CONSENSUS = 100.0  # ascents at which a grade is taken as it stands


class PaperCnn(nn.Module):
    """Four 11×7 filters and one 1×1, kept only at lit holds; 50 units; a cumulative link."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.wide, self.point = nn.Conv2d(1, 4, (11, 7), padding="same"), nn.Conv2d(1, 1, 1)
        self.hidden, self.latent = nn.Linear(5 * grid.rows * grid.columns, 50), nn.Linear(50, 1)
        self.gaps = nn.Parameter(torch.zeros(len(STEPS) - 1))

    def forward(self, lit: Tensor) -> Tensor:
        """(batch, 1, rows, columns) to (batch, steps)"""
        filtered = torch.cat([self.wide(lit), self.point(lit)], 1).relu() * lit
        location = self.latent(self.hidden(filtered.flatten(1)).relu())[:, 0].float()
        thresholds = F.softplus(self.gaps + 0.5).cumsum(0) - len(STEPS) / 2
        return probabilities(cumulative(thresholds, location, torch.ones_like(location)))


def compare(models: Models, data: BoardData, grid: Grid) -> dict[str, Figures]:
    train, val = data.no_roles_train, data.no_roles_val
    seen, unseen = lit_holds(train.batch), lit_holds(val.batch)
    alone = replace(
        BoardData.of(data.board, ()),
        train=replace(train, ascents=np.full_like(train.ascents, CONSENSUS)),
    )
    with TemporaryDirectory() as folder:
        TrainingRun([alone], Path(folder)).train(["grader"])
        ours = Models(Path(folder)).grader
    predictions = {
        "Naive Bayes": BernoulliNB().fit(seen, train.steps).predict(unseen),
        "Softmax regression": LogisticRegression(max_iter=500)
        .fit(seen, train.steps)
        .predict(unseen),
        "The paper's CNN": _paper_cnn(train, val, grid),
        "Our architecture, on this file alone": ours.estimate(val.batch, val.angle).difficulty,
        "These weights": models.grader.estimate(val.batch, val.angle).difficulty,
    }
    return {name: agreement(predicted, val.difficulty) for name, predicted in predictions.items()}


def _paper_cnn(train: Rows, val: Rows, grid: Grid) -> Floats:
    def images(rows: Rows) -> Tensor:
        cells = torch.zeros(len(rows), grid.rows * grid.columns)
        cells[:, [hold.id - 1 for hold in rows.board.holds]] = torch.from_numpy(
            lit_holds(rows.batch).toarray()
        )
        return cells.view(-1, 1, grid.rows, grid.columns)

    torch.manual_seed(0)
    network, device = PaperCnn(grid), training_device()
    rarity = 1 / (np.bincount(train.steps)[train.steps] + 50)  # rare grades are weighted up
    lit, grades, weights = (
        torch.as_tensor(each).to(device)
        for each in (images(train), train.difficulty, rarity / rarity.mean())
    )
    rows = np.arange(len(train))

    def loss(batch: Ints) -> Tensor:
        return (ordinal_loss(network(lit[batch]), grades[batch]) * weights[batch]).mean()

    fit(
        "the paper's CNN",
        network,
        lambda rng: length_batches(rows, 0 * rows, 128, rng),
        loss,
        Recipe(8),
    )
    with torch.no_grad():
        return np.asarray(EASIEST + network(images(val)).argmax(1).numpy(), dtype=np.float32)
