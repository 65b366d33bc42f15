"""The recipe behind the shipped weights, from real climbs to a folder of weights."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import torch

from boards.errors import UserError
from inference.facts import save_facts
from inference.models import SETTER_NETWORKS, Models
from inference.networks.grader import GraderConfig, GraderNetwork
from inference.networks.holds import hold_ids
from inference.weights import save_network, weights_file
from training.dataset import BoardData
from training.facts import gather_facts
from training.grader import distil, train_teacher
from training.loop import Recipe
from training.setter_data import Examples
from training.setters import train_setter

TEACHERS = 4
FEWEST_CLIMBS = 50
RECIPES = {
    "teacher": Recipe(15, learning_rate=6e-3, weight_decay=0.07, embedding_decay=1.0),
    "student": Recipe(10, learning_rate=2e-3, weight_decay=0.01, embedding_decay=0.01),
    "planner": Recipe(12, batch_size=128, learning_rate=2e-3),
    "gpt": Recipe(22, batch_size=192),
    "ddpm": Recipe(22, batch_size=192),
    "vae": Recipe(10, batch_size=192),
}
PARTS = ("grader", "facts", *SETTER_NETWORKS)


@dataclass(frozen=True)
class TrainingRun:
    data: Sequence[BoardData]
    folder: Path
    epochs: int | None = None  # for every network, instead of its own
    seed: int = 0
    compiled: bool = False

    def train(self, parts: Collection[str] = PARTS) -> None:
        """Later parts build on earlier ones: this folder's if it has them, or else the shipped."""
        for each in self.data:
            if len(each.train.distinct) < FEWEST_CLIMBS:
                raise UserError(
                    f"{each.board.title} has fewer than {FEWEST_CLIMBS} graded climbs to train on."
                )
        torch.set_flush_denormal(True)
        if "grader" in parts:
            teachers = [self.teacher(number) for number in range(TEACHERS)]
            student = distil(
                self.data,
                teachers,
                self._recipe("student"),
                self._checkpoint("student"),
                self.compiled,
            )
            save_network(weights_file(self.folder, "grader"), student)
        if "facts" in parts:
            grader = Models(self.folder).grader
            facts = {each.board.name: gather_facts(each, grader) for each in self.data}
            save_facts(weights_file(self.folder, "facts"), facts)
        if setters := [name for name in SETTER_NETWORKS if name in parts]:
            self._train_setters(setters)

    def teacher(self, number: int) -> GraderNetwork:
        recipe = replace(self._recipe("teacher"), seed=self.seed + number)
        checkpoint = self._checkpoint(f"teacher-{number}")
        config = GraderConfig(self._hold_ids)
        return train_teacher(self.data, config, recipe, number, checkpoint, self.compiled)

    def _train_setters(self, names: Sequence[str]) -> None:
        models = Models(self.folder)
        examples = [
            Examples.of(
                [each.train, each.ungraded_train], models.grader, models.facts(each.board).norms
            )
            for each in self.data
        ]
        for name in names:
            torch.manual_seed(self.seed)
            kind = SETTER_NETWORKS[name]
            network = kind(kind.config_type(self._hold_ids))
            train_setter(name, network, examples, self._recipe(name), self._checkpoint(name))
            save_network(weights_file(self.folder, name), network)

    @property
    def _hold_ids(self) -> dict[str, list[int]]:
        return hold_ids([each.board for each in self.data])

    def _recipe(self, name: str) -> Recipe:
        recipe = RECIPES[name]
        return replace(recipe, epochs=self.epochs or recipe.epochs, seed=self.seed)

    def _checkpoint(self, name: str) -> Path:
        """Other data starts afresh, instead of resuming a run that has already finished."""
        digest = 0
        for rows in (each.train for each in self.data):
            for column in (rows.distinct.places, rows.angle, rows.difficulty):
                digest = crc32(column.tobytes(), digest)
        return self.folder / "checkpoints" / f"{name}-{digest:08x}.pt"
