"""The grader: a CNN evaluated only at lit holds, with a cumulative-link head.

Each kernel is a small network of the offset between two holds, so it fits any geometry.
One pass gives the climb's latent difficulty at every angle, rising with the angle.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from boards.batch import EMPTY
from boards.board import Role
from boards.grades import EASIEST, STEPS
from inference.networks.holds import (
    BODY_INCHES,
    MIRROR_SIGNS,
    SHAPE_FEATURES,
    Network,
    NetworkConfig,
    mlp,
    small_embedding,
)

ANGLE_STEP = 5
ANGLES = 15  # 0 to 70 degrees
PIVOT = 8  # 40 degrees, where most climbs are graded
MIDDLE_GRADE = 19.0
FOOT = int(Role.FOOT)
PAIR_FEATURES = 8


@dataclass(frozen=True)
class GraderConfig(NetworkConfig):
    width: int = 64
    layers: int = 3
    kernel_width: int = 32
    hold_width: int = 32
    dropout: float = 0.1
    hold_dropout: float = 0.1
    hold_noise: float = 0.02


class Latent(NamedTuple):
    location: Tensor  # (batch, ANGLES), roughly in Font steps
    scale: Tensor  # (batch, ANGLES), of the logistic link


class Convolution(nn.Module):
    """A gated depthwise convolution over the lit holds, then a pointwise one."""

    def __init__(self, config: GraderConfig) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.width)
        self.project = nn.Linear(config.width, 2 * config.width)
        self.kernel = nn.Linear(config.kernel_width, config.width, bias=False)
        self.mix = mlp(2 * config.width, 2 * config.width, config.width)

    def forward(self, holds: Tensor, offsets: Tensor) -> Tensor:
        """holds: (batch, slots, width); offsets: (batch, slots, slots, kernel_width)"""
        normed = self.norm(holds)
        gate, value = self.project(normed).chunk(2, -1)
        gathered = (self.kernel(offsets) * value[:, None]).sum(2)
        update: Tensor = self.mix(torch.cat([normed, gathered * (1 + gate)], -1))
        return holds + update


class GraderNetwork(Network):
    config: GraderConfig
    config_type = GraderConfig
    mirror_signs: Tensor
    interval_scale: Tensor  # (boards,) makes the 80% interval hold 80% of unseen grades
    whole_grades: Tensor  # (boards,) the share of listed grades that are whole steps

    def __init__(self, config: GraderConfig) -> None:
        super().__init__(config)
        holds, boards, width = self.vocabulary.size, len(config.holds), config.width
        self.identity = small_embedding(2 * holds, config.hold_width, 0.02)
        self.from_identity = nn.Linear(config.hold_width, width, bias=False)
        self.hardness = small_embedding(2 * holds, 1, 0.0)
        self.role = small_embedding(EMPTY + 1, width, 0.3)
        self.board = small_embedding(boards, width)
        self.from_shape = mlp(SHAPE_FEATURES + 4, width, width)
        self.from_offset = mlp(PAIR_FEATURES, config.kernel_width, config.kernel_width)
        self.convolutions = nn.ModuleList(Convolution(config) for _ in range(config.layers))
        self.norm = nn.LayerNorm(width)
        self.head = mlp(3 * width, 2 * width, 1 + (ANGLES - 1) + 1)
        self.board_curve = small_embedding(boards, 1 + (ANGLES - 1) + 1, 0.0)
        self.threshold_gaps = small_embedding(boards, len(STEPS) - 1, 0.0)
        self.register_buffer("mirror_signs", torch.tensor(MIRROR_SIGNS), persistent=False)
        self.register_buffer("interval_scale", torch.ones(boards))
        self.register_buffer("whole_grades", torch.zeros(boards))

    def forward(
        self, boards: Tensor, holds: Tensor, roles: Tensor, mirrored: Tensor | None = None
    ) -> Latent:
        """boards, mirrored: (batch,); holds (vocabulary numbers), roles: (batch, slots)"""
        lit, foot = roles != EMPTY, roles == FOOT
        if mirrored is None:
            mirrored = torch.zeros_like(boards, dtype=torch.bool)
        side = 1 - 2.0 * mirrored[:, None]
        twins = self.vocabulary.twins[holds]
        rows = self.table_rows(holds, roles)
        identity = self._identity(rows, torch.where(twins < holds, -side, side))
        shapes = self.vocabulary.shapes[holds]
        shapes = torch.where(mirrored[:, None, None], shapes * self.mirror_signs, shapes)
        offsets, gaps = self._offsets(shapes[..., 0], shapes[..., 1], lit, foot)

        state = self.from_identity(identity) + self.from_shape(torch.cat([shapes, gaps], -1))
        state = state + self.role(roles) + self.board(boards)[:, None]
        for convolution in self.convolutions:
            state = convolution(state, offsets)
        state = F.relu(self.norm(state)) * lit[..., None]
        total = state.sum(1)
        pooled = torch.cat([total / 10, total / lit.sum(1, keepdim=True), state.amax(1) / 2], -1)
        pooled = F.dropout(pooled, self.config.dropout, self.training)
        with torch.autocast(pooled.device.type, enabled=False):
            outputs = self.head(pooled.float()) + self.board_curve(boards)
        level = 4 * outputs[:, :1] + (self.hardness(rows)[..., 0] * lit).sum(1, keepdim=True)
        rise = F.pad(F.softplus(outputs[:, 1:ANGLES]).cumsum(1), (1, 0))
        location = MIDDLE_GRADE + level + rise - rise[:, PIVOT, None]
        scale = 0.2 + F.softplus(outputs[:, ANGLES:])
        return Latent(location, scale.expand_as(location))

    def table_rows(self, holds: Tensor, roles: Tensor) -> Tensor:
        """A row per hold as a hand, and one as a foot. Twins share the rows of the lower number."""
        return 2 * torch.minimum(holds, self.vocabulary.twins[holds]) + (roles == FOOT)

    def thresholds(self, boards: Tensor) -> Tensor:
        """(batch, steps - 1): the latent value between each grade and the next, per board."""
        edges: Tensor = (4 * self.threshold_gaps(boards)).exp().cumsum(-1)
        anchor = int(MIDDLE_GRADE) - EASIEST
        return edges - edges[..., anchor, None] + MIDDLE_GRADE + 0.5

    def _identity(self, rows: Tensor, handedness: Tensor) -> Tensor:
        """A quarter of a hold's embedding changes sign in a mirror; the rest does not."""
        identity: Tensor = self.identity(rows)
        if self.training:
            kept = torch.rand_like(handedness) >= self.config.hold_dropout
            identity = (identity + self.config.hold_noise * torch.randn_like(identity)) * kept[
                ..., None
            ]
        quarter = self.config.hold_width // 4
        handed = identity[..., :quarter] * handedness[..., None]
        return torch.cat([handed, identity[..., quarter:]], -1)

    def _offsets(self, x: Tensor, y: Tensor, lit: Tensor, foot: Tensor) -> tuple[Tensor, Tensor]:
        """The kernels' input for each pair, and each hold's gaps to its nearest neighbours."""
        dx, dy = x[:, None] - x[:, :, None], y[:, None] - y[:, :, None]
        distance = torch.hypot(dx, dy)
        other = lit[:, None] & (distance > 0)
        hand = other & ~foot[:, None]
        below = dy < 0
        kinds = torch.stack([hand & below, hand & (dy > 0), hand, other & (dy < -0.6)], -1)
        gaps = torch.where(kinds, distance[..., None], 72 / BODY_INCHES).amin(2)
        nearest_below = hand & below & (distance <= gaps[:, :, None, 0])
        nearest_above = hand & (dy > 0) & (distance <= gaps[:, :, None, 1])
        flags = (foot[:, None], foot[:, :, None], nearest_below, nearest_above)
        features = [2 * dx, 2 * dy, 2 * dx.abs(), 2 * distance - 2]
        features += [flag.expand_as(dx).float() for flag in flags]
        encoded = F.relu(self.from_offset(torch.stack(features, -1)))
        window = other / (1 + distance.square())
        return encoded * window[..., None].to(encoded.dtype), 2 * gaps - 2


def cumulative(thresholds: Tensor, location: Tensor, scale: Tensor) -> Tensor:
    """P(grade ≤ j) = σ((bⱼ − location) / scale), for every step but the hardest."""
    return torch.sigmoid((thresholds - location[..., None]) / scale[..., None])


def probabilities(at_most: Tensor) -> Tensor:
    """(…, steps) from the cumulative (…, steps - 1)."""
    return F.pad(at_most, (0, 1), value=1.0) - F.pad(at_most, (1, 0))
