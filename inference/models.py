"""A set of weights, each file loaded on first use."""

from functools import cached_property
from pathlib import Path
from typing import Any

from boards.board import Board
from boards.errors import UserError
from inference.facts import BoardFacts, load_facts
from inference.grader import Grader
from inference.networks.ddpm import DdpmNetwork
from inference.networks.gpt import GptNetwork
from inference.networks.grader import GraderNetwork
from inference.networks.holds import Network
from inference.networks.planner import PlannerNetwork
from inference.networks.vae import VaeNetwork
from inference.sampling.diffusion import DdpmGenerator
from inference.sampling.draft import Generator
from inference.sampling.sequential import GptGenerator, VaeGenerator
from inference.weights import SHIPPED, load_network, weights_file

GENERATORS = ("gpt", "ddpm", "vae")
SETTER_NETWORKS: dict[str, type[Network]] = {
    "planner": PlannerNetwork,
    "gpt": GptNetwork,
    "ddpm": DdpmNetwork,
    "vae": VaeNetwork,
}


class Models:
    """Each file comes from the first folder that has it, or else from the shipped weights."""

    def __init__(self, *folders: Path) -> None:
        self.folders = folders

    def path(self, name: str) -> Path:
        own = (weights_file(folder, name) for folder in self.folders)
        return next((path for path in own if path.exists()), weights_file(SHIPPED, name))

    @cached_property
    def grader(self) -> Grader:
        return Grader(load_network(self.path("grader"), GraderNetwork))

    @cached_property
    def planner(self) -> PlannerNetwork:
        return load_network(self.path("planner"), PlannerNetwork)

    @cached_property
    def gpt(self) -> GptGenerator:
        return GptGenerator(load_network(self.path("gpt"), GptNetwork))

    @cached_property
    def ddpm(self) -> DdpmGenerator:
        return DdpmGenerator(load_network(self.path("ddpm"), DdpmNetwork))

    @cached_property
    def vae(self) -> VaeGenerator:
        return VaeGenerator(load_network(self.path("vae"), VaeNetwork))

    def generator(self, name: str) -> Generator[Any]:
        if name not in GENERATORS:
            raise UserError(f"The model must be one of {', '.join(GENERATORS)}.")
        generator: Generator[Any] = getattr(self, name)
        return generator

    def facts(self, board: Board) -> BoardFacts:
        if board.name not in self._facts:
            raise UserError(f"These weights were not trained on {board.title}.")
        return self._facts[board.name]

    def load_all(self) -> dict[str, str]:
        """Finds a damaged file now instead of at its first use, and gives each version."""
        versions = {"grader": self.grader.network.version, "planner": self.planner.version}
        _ = self._facts
        return versions | {name: self.generator(name).version for name in GENERATORS}

    @cached_property
    def _facts(self) -> dict[str, BoardFacts]:
        return load_facts(self.path("facts"))
