"""The holds of all boards as one vocabulary, with their geometry as features."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from boards.board import Board, Hold
from boards.errors import UserError
from boards.registry import find_board

BODY_INCHES = 36.0  # the unit of length inside the networks
SHAPE_FEATURES = 12
# What a mirror does to each feature of `_shape`.
MIRROR_SIGNS = (-1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 1.0, 1.0, -1.0, 1.0, 1.0)


@dataclass(frozen=True)
class NetworkConfig:
    holds: Mapping[str, Sequence[int]]  # hold ids by board name


def hold_ids(boards: Sequence[Board]) -> dict[str, list[int]]:
    return {board.name: [hold.id for hold in board.holds] for board in boards}


class Vocabulary(nn.Module):
    """Numbers the holds of several boards consecutively. It learns nothing."""

    positions: Tensor  # (holds, 2) inches, x from the board's middle
    shapes: Tensor  # (holds, SHAPE_FEATURES)
    twins: Tensor  # (holds,) the mirror image of each hold, or itself

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.boards = [find_board(name) for name in config.holds]
        self.spans: dict[Board, slice] = {}
        positions, shapes, twins = [], [], []
        self.size = 0
        for board in self.boards:
            if list(config.holds[board.name]) != list(board.index):
                raise UserError(f"These weights were trained on other {board.title} holds.")
            self.spans[board] = slice(self.size, self.size + len(board.holds))
            left, right, _, _ = board.default_wall.edges
            middle, top = (left + right) / 2, board.default_wall.edges[3]
            positions.append(board.positions - np.array([middle, 0], dtype=np.float32))
            shapes += [_shape(hold, middle, top) for hold in board.holds]
            twins.append(board.mirror_places + self.size)
            self.size += len(board.holds)
        self.register_buffer("positions", torch.from_numpy(np.concatenate(positions)), False)
        self.register_buffer("shapes", torch.tensor(shapes), False)
        self.register_buffer("twins", torch.from_numpy(np.concatenate(twins)), False)

    def number(self, board: Board) -> int:
        self.span(board)
        return self.boards.index(board)

    def span(self, board: Board) -> slice:
        if board not in self.spans:
            raise UserError(f"These weights were not trained on {board.title}.")
        return self.spans[board]


class Network(nn.Module):
    """What all networks share: a config that rebuilds them, and a vocabulary."""

    config_type: ClassVar[type[NetworkConfig]]
    version = "unsaved"

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = Vocabulary(config)


def small_embedding(rows: int, width: int, spread: float = 0.1) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=spread)
    return embedding


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs)
    )


def _shape(hold: Hold, middle: float, top: float) -> list[float]:
    place = [(hold.x - middle) / BODY_INCHES, hold.y / BODY_INCHES - 2, (top - hold.y) / top]
    size, pull = [0.0] * 5, [0.0] * 3
    if hold.length and hold.width:
        tilt = 2 * math.radians(hold.tilt or 0)
        size = [1, 2 * math.log(hold.length / 4), 2 * math.log(hold.width / 3)]
        size += [math.sin(tilt), math.cos(tilt)]
    if hold.pull is not None:
        pull = [1, math.cos(math.radians(hold.pull)), math.sin(math.radians(hold.pull))]
    return [*place, *size, *pull, float(hold.foothold)]
