"""Networks of the published generators' size, with random weights, and their work for one climb."""

from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn

CHANNELS = (12, 256, 512, 768, 1024, 768, 512, 256)


def kilter_gpt() -> Callable[[], None]:
    """8 layers, 8 heads, width 512: 25 passes over a growing sequence, batch 2, no cache."""
    layer = nn.TransformerEncoderLayer(512, 8, 2048, 0, "gelu", batch_first=True, norm_first=True)
    decoder = nn.TransformerEncoder(layer, 8, enable_nested_tensor=False).eval()

    @torch.inference_mode()
    def one_climb() -> None:
        for length in range(1, 26):
            mask = nn.Transformer.generate_square_subsequent_mask(length)
            decoder(torch.randn(2, length, 512), mask, is_causal=True)

    return one_climb


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.skip = nn.Conv1d(inputs, outputs, 1)
        self.body = nn.Sequential(
            *(nn.Conv1d(inputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs), nn.SiLU()),
            *(nn.Conv1d(outputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs), nn.SiLU()),
        )

    def forward(self, points: Tensor) -> Tensor:
        return torch.add(self.skip(points), self.body(points))


def beta_zero() -> Callable[[], None]:
    """Seven residual blocks over 20 points: 100 steps of two passes."""
    network = nn.Sequential(*(_Residual(*pair) for pair in pairwise(CHANNELS))).eval()

    @torch.inference_mode()
    def one_climb() -> None:
        for _ in range(200):
            network(torch.randn(1, CHANNELS[0], 20))

    return one_climb
