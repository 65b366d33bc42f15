"""The DDPM: a set transformer that denoises holds as points on the wall.

For each noisy point it scores the real holds. Added to the Gaussian likelihood of the point's
position, that is the posterior over where the point came from, so projection is learnt too.
"""

import torch
from torch import Tensor, nn

from boards.batch import EMPTY
from inference.networks.holds import BODY_INCHES, mlp
from inference.networks.setting import (
    WAVE_FEATURES,
    WAVELENGTHS,
    Block,
    HoldTable,
    SetterConfig,
    SetterNetwork,
    waves,
)

# Standard deviations of the noise, in inches.
MOST_NOISE = 120.0
LEAST_NOISE = 1.2
PINNED_NOISE = 0.4
TIME_FREQUENCIES = 4


class DdpmNetwork(SetterNetwork):
    def __init__(self, config: SetterConfig) -> None:
        super().__init__(config)
        self.from_point = mlp(2 + WAVE_FEATURES + 2 * TIME_FREQUENCIES, config.width, config.width)
        self.from_offset = mlp(4, 16, config.heads)
        self.blocks = [Block(config) for _ in range(config.layers)]
        self.layers = nn.ModuleList(self.blocks)

    def forward(
        self,
        points: Tensor,  # (batch, slots, 2) inches from the middle of the wall
        noise: Tensor,  # (batch, slots, 1)
        roles: Tensor,  # (batch, slots)
        context: Tensor,  # (batch, slots, width)
        table: HoldTable,
        positions: Tensor,  # (holds, 2)
    ) -> Tensor:
        """(batch, slots, holds): logits of the hold that each point came from."""
        with torch.autocast(points.device.type, enabled=False):
            likelihood = (points @ positions.T - positions.square().sum(1) / 2) / noise.square()
            likelihood = (likelihood - likelihood.amax(-1, keepdim=True)).clamp(min=-50)
        nearby = likelihood.softmax(-1) @ table.inputs
        scaled = points / (noise.square() + BODY_INCHES**2).sqrt()
        # Waves shorter than the noise carry nothing, so they fade out.
        fade = (-(4 * noise / points.new_tensor(WAVELENGTHS * 4)).square()).exp()
        time = noise.log() * 2.0 ** torch.arange(-1, TIME_FREQUENCIES - 1, device=noise.device)
        described = torch.cat([scaled, waves(points) * fade, time.sin(), time.cos()], -1)
        state = context + nearby + self.from_point(described)

        offsets = scaled[:, None] - scaled[:, :, None]
        distance = offsets.norm(dim=-1, keepdim=True)
        level = noise.log()[:, None].expand_as(distance) / 3
        bias = self.from_offset(torch.cat([2 * offsets, 2 * distance, level], -1))
        bias = bias.masked_fill((roles == EMPTY)[:, None, :, None], -1e4).permute(0, 3, 1, 2)
        for block in self.blocks:
            state = block(state, *block.queries_keys_values(state), bias)
        return table.scores(self.norm(state), roles) + likelihood


def centred(positions: Tensor) -> Tensor:
    return positions - positions.mean(0)
