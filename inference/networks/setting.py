"""What the generators share: how a request and a hold are embedded, and the transformer block."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from boards.batch import EMPTY, Floats
from boards.board import Board, Role
from boards.styles import Measure
from inference.networks.holds import (
    SHAPE_FEATURES,
    Network,
    NetworkConfig,
    Vocabulary,
    mlp,
    small_embedding,
)

MOST_WALLS = 16
WAVELENGTHS = (400.0, 160.0, 80.0, 40.0, 20.0)  # inches
WAVE_FEATURES = 4 * len(WAVELENGTHS)
BRIEF_FEATURES = 3 + 2 * len(Measure)


@dataclass(frozen=True)
class SetterConfig(NetworkConfig):
    width: int = 128
    layers: int = 4
    heads: int = 4
    hold_width: int = 48


class Brief(NamedTuple):
    """What a batch of climbs on one board should be like."""

    board: Board
    walls: Tensor  # (batch,) 0 for the usual wall, else 1 + its place in board.walls
    features: Tensor  # (batch, BRIEF_FEATURES), from `brief_features`


class HoldTable(NamedTuple):
    """One board's holds, embedded. It depends on the weights alone, so samplers keep it."""

    inputs: Tensor  # (holds, width)
    outputs: Tensor  # (holds, width)
    bias: Tensor  # (roles + 1, holds)

    def scores(self, hidden: Tensor, roles: Tensor) -> Tensor:
        return F.linear(hidden, self.outputs) + F.embedding(roles, self.bias)


def brief_features(difficulty: Floats, angle: Floats, esteem: Floats, styles: Floats) -> Tensor:
    """esteem: how well rated, 0 to 1; styles: (batch, measures) standard scores, NaN if free."""
    known = ~np.isnan(styles)
    numbers: list[np.ndarray] = [(difficulty - 19) / 4, (angle - 40) / 15, 2 * esteem - 1]
    columns = (np.stack(numbers, 1), np.where(known, styles, 0).clip(-3, 3), known)
    return torch.from_numpy(np.concatenate(columns, 1, dtype=np.float32))


def waves(positions: Tensor) -> Tensor:
    phases = (positions[..., None] * positions.new_tensor(WAVELENGTHS).reciprocal()).flatten(-2)
    return torch.cat([(math.tau * phases).sin(), (math.tau * phases).cos()], -1)


class BriefEmbedding(nn.Module):
    def __init__(self, boards: int, width: int) -> None:
        super().__init__()
        self.board = small_embedding(boards, width, 0.3)
        self.wall = small_embedding(boards * MOST_WALLS, width, 0.0)
        self.features = nn.Linear(BRIEF_FEATURES, width)
        self.mix = mlp(width, 2 * width, width)

    def forward(self, brief: Brief, vocabulary: Vocabulary) -> Tensor:
        number = vocabulary.number(brief.board)
        summed = self.board.weight[number] + self.wall(number * MOST_WALLS + brief.walls)
        summed = summed + self.features(brief.features)
        mixed: Tensor = summed + self.mix(summed)
        return mixed


class SetterNetwork(Network):
    """Places holds into a list of roles. Its knowledge of a hold is geometry plus an identity."""

    config: SetterConfig
    config_type = SetterConfig

    def __init__(self, config: SetterConfig) -> None:
        super().__init__(config)
        width, holds = config.width, self.vocabulary.size
        self.brief = BriefEmbedding(len(config.holds), width)
        self.identity = small_embedding(holds, config.hold_width)
        self.role_bias = small_embedding(holds, EMPTY + 1, 0.0)
        described = SHAPE_FEATURES + WAVE_FEATURES + config.hold_width
        self.hold_linear = nn.Linear(described, 2 * width)
        self.hold_mlp = mlp(described, width, 2 * width)
        self.role = small_embedding(EMPTY + 1, width, 0.3)
        self.previous_role = small_embedding(EMPTY + 1, width, 0.3)
        self.counts = nn.Linear(2 * len(Role) * 3, width)
        self.norm = nn.LayerNorm(width)

    def table(self, board: Board, geometry_only: bool = False) -> HoldTable:
        vocabulary, known = self.vocabulary, float(not geometry_only)
        span = vocabulary.span(board)
        geometry = [vocabulary.shapes[span], waves(vocabulary.positions[span])]
        described = torch.cat([*geometry, 3 * known * self.identity.weight[span]], 1)
        # No softmax sees what all outputs share, so in training it drifts until it swamps bfloat16.
        with torch.autocast(described.device.type, enabled=False):
            inputs, outputs = (self.hold_linear(described) + self.hold_mlp(described)).chunk(2, 1)
            outputs = outputs - outputs.mean(0)
        bias = 5 * known * self.role_bias.weight[span].T
        return HoldTable(inputs.contiguous(), outputs / 4, bias.contiguous())

    def context(self, brief: Brief, roles: Tensor, ordered: bool) -> Tensor:
        """(batch, slots, width): all that is known about each slot before any hold is chosen."""
        each = F.one_hot(roles, EMPTY + 1)[..., :EMPTY].float()
        total = each.sum(1, keepdim=True).expand_as(each)
        counts = torch.cat([total, total - each.cumsum(1) if ordered else total], -1)
        described = torch.cat([counts / 4, counts.clamp(max=1), counts.clamp(max=3) / 2], -1)
        context: Tensor = self.role(roles) + self.counts(described)
        if ordered:
            context = context + self.previous_role(F.pad(roles[:, :-1], (1, 0), value=EMPTY))
        embedded: Tensor = self.brief(brief, self.vocabulary)
        return context + embedded[:, None]


class Block(nn.Module):
    """A pre-norm transformer block, in two halves so that a caller can cache keys and values."""

    def __init__(self, config: SetterConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.attention_norm = nn.LayerNorm(config.width)
        self.project = nn.Linear(config.width, 3 * config.width, bias=False)
        self.merge = nn.Linear(config.width, config.width, bias=False)
        self.mlp_norm = nn.LayerNorm(config.width)
        self.expand = nn.Linear(config.width, 4 * config.width, bias=False)
        self.contract = nn.Linear(4 * config.width, config.width, bias=False)

    def queries_keys_values(self, state: Tensor) -> Tensor:
        """(3, batch, heads, slots, width / heads)"""
        projected: Tensor = self.project(self.attention_norm(state))
        return projected.view(*state.shape[:2], 3, self.heads, -1).permute(2, 0, 3, 1, 4)

    def forward(
        self, state: Tensor, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None
    ) -> Tensor:
        if bias is None:
            attended = F.scaled_dot_product_attention(queries, keys, values)
        else:  # the fused kernel's backward pass is several times slower on a CPU
            scores = queries @ keys.mT * queries.shape[-1] ** -0.5 + bias
            attended = scores.softmax(-1) @ values
        state = state + self.merge(attended.transpose(1, 2).flatten(2))
        return torch.add(state, self.contract(self.expand(self.mlp_norm(state)).relu_()))
