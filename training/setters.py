"""Trains the planner and the three generators."""

from collections.abc import Sequence
from pathlib import Path

from inference.networks.holds import Network
from training.loop import Recipe, fit
from training.setter_data import Examples, epoch
from training.setter_losses import LOSSES


def train_setter(
    name: str,
    network: Network,
    examples: Sequence[Examples],
    recipe: Recipe,
    checkpoint: Path | None = None,
) -> None:
    fit(
        name,
        network,
        lambda rng: epoch(name, examples, recipe.batch_size, rng),
        lambda batch: LOSSES[name](network, batch).mean(),
        recipe,
        checkpoint,
    )
