"""The VAE: a climb is a point in a small latent space, decoded given grade, angle and roles.

The decoder also sees the holds placed so far. Without that, its holds clump and leave gaps.
"""

import torch
from torch import Tensor, nn

from boards.batch import EMPTY
from inference.networks.holds import mlp
from inference.networks.setting import HoldTable, SetterConfig, SetterNetwork

LATENT = 16


class VaeNetwork(SetterNetwork):
    def __init__(self, config: SetterConfig) -> None:
        super().__init__(config)
        width = config.width
        self.describe_hold = mlp(width, width, width)
        self.encoder = mlp(2 * width, 2 * width, 2 * LATENT)
        self.from_latent = mlp(LATENT, 2 * width, width)
        self.outline = mlp(width, 2 * width, width)
        self.layers = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), mlp(width, 2 * width, width))
            for _ in range(config.layers)
        )

    def describe(self, table: HoldTable, places: Tensor, roles: Tensor) -> Tensor:
        """(…, width) for each placed hold, made to be summed; zero in padding."""
        described: Tensor = self.describe_hold(table.inputs[places] + self.role(roles))
        return described * (roles != EMPTY)[..., None]

    def encode(self, described: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and log variance (batch, LATENT) of each climb."""
        summary = torch.cat([described.sum(1) / 3, context[:, 0]], 1)
        mean, log_variance = self.encoder(summary).float().chunk(2, 1)
        return mean, log_variance

    def lit_logits(self, latent: Tensor, context: Tensor, table: HoldTable) -> Tensor:
        """(batch, holds): the binary vector of lit holds, which makes the latent say the line."""
        hidden: Tensor = self.outline(self.from_latent(latent) + context[:, 0])
        return hidden @ table.outputs.T + table.bias[EMPTY] - 4

    def decode(self, embedded_latent: Tensor, context: Tensor, placed: Tensor) -> Tensor:
        """The hidden state for the next hold, given the sum of the holds placed before it."""
        state = embedded_latent + context + placed
        for layer in self.layers:
            state = state + layer(state)
        hidden: Tensor = self.norm(state)
        return hidden
