"""The GPT: a causal transformer over shuffled holds, told the role that it must place next."""

import torch
from torch import Tensor, nn

from inference.networks.setting import Block, SetterConfig, SetterNetwork


class GptNetwork(SetterNetwork):
    def __init__(self, config: SetterConfig) -> None:
        super().__init__(config)
        self.blocks = [Block(config) for _ in range(config.layers)]
        self.layers = nn.ModuleList(self.blocks)

    def forward(self, tokens: Tensor) -> Tensor:
        """tokens: (batch, slots, width), each slot's context plus the hold before it"""
        slots = tokens.shape[1]
        causal = tokens.new_full((slots, slots), -1e4).triu(1)
        for block in self.blocks:
            tokens = block(tokens, *block.queries_keys_values(tokens), causal)
        hidden: Tensor = self.norm(tokens)
        return hidden

    def empty_cache(self, batch: int, slots: int) -> Tensor:
        config = self.config
        return torch.empty(
            config.layers, 2, batch, config.heads, slots, config.width // config.heads
        )

    def step(self, token: Tensor, slot: int, cache: Tensor) -> Tensor:
        """`forward` for one more token (batch, 1, width), with the earlier ones in the cache."""
        for block, seen in zip(self.blocks, cache[..., : slot + 1, :], strict=True):
            projected = block.queries_keys_values(token)
            seen[..., slot:, :] = projected[1:]
            token = block(token, projected[0], *seen, None)
        hidden: Tensor = self.norm(token)
        return hidden
