"""The GPT and the VAE as generators: both place one hold after another."""

from collections.abc import Callable

import torch
from torch import Tensor

from boards.batch import Ints
from inference.networks.gpt import GptNetwork
from inference.networks.setting import HoldTable
from inference.networks.vae import LATENT, VaeNetwork
from inference.sampling.draft import FORBIDDEN, Draft, Generator, Sampling, Trace, chances, choose

BLEND_NOISE = 0.3
# (slot, the holds in the slot before it or None) -> hidden state (candidates, 1, width)
Step = Callable[[int, Tensor | None], Tensor]


class GptGenerator(Generator[GptNetwork]):
    def fill(
        self, draft: Draft, sampling: Sampling, rng: torch.Generator, trace: Trace | None = None
    ) -> Ints:
        network, table = self.network, self._table(draft.brief.board)
        contexts = network.context(draft.brief, torch.from_numpy(draft.roles), True).split(1, 1)
        seen = network.empty_cache(*draft.roles.shape)

        def step(slot: int, previous: Tensor | None) -> Tensor:
            token = contexts[slot] if previous is None else contexts[slot] + table.inputs[previous]
            return network.step(token, slot, seen)

        return _place_in_turn(step, table, draft, sampling, rng, trace)


class VaeGenerator(Generator[VaeNetwork]):
    def fill(
        self, draft: Draft, sampling: Sampling, rng: torch.Generator, trace: Trace | None = None
    ) -> Ints:
        network, table = self.network, self._table(draft.brief.board)
        roles = torch.from_numpy(draft.roles)
        context = network.context(draft.brief, roles, ordered=True)
        latent = torch.randn(len(roles), LATENT, generator=rng)
        if ends := draft.between:
            places, end_roles = torch.from_numpy(ends.places), torch.from_numpy(ends.roles)
            described = network.describe(table, places, end_roles)
            means, _ = network.encode(described, context[:1].expand(len(ends), -1, -1))
            latent = means.mean(0) + BLEND_NOISE * latent
        embedded = network.from_latent(latent)[:, None]
        placed = torch.zeros_like(embedded)

        def step(slot: int, previous: Tensor | None) -> Tensor:
            if previous is not None:
                placed.add_(network.describe(table, previous, roles[:, slot - 1 : slot]))
            return network.decode(embedded, context[:, slot : slot + 1], placed)

        return _place_in_turn(step, table, draft, sampling, rng, trace)


def _place_in_turn(
    step: Step,
    table: HoldTable,
    draft: Draft,
    sampling: Sampling,
    rng: torch.Generator,
    trace: Trace | None,
) -> Ints:
    biases = draft.penalties() + table.bias[draft.roles]
    chosen: list[Tensor] = []
    for slot, bias in enumerate(biases.unbind(1)):
        hidden = step(slot, chosen[-1] if chosen else None)
        logits = torch.addmm(bias, hidden[:, 0], table.outputs.T)
        if chosen:
            logits.scatter_(1, torch.cat(chosen, 1), FORBIDDEN)
        weights = chances(logits, sampling)
        chosen.append(choose(weights, rng))
        if trace:
            trace.chances.append(weights.numpy())
    return torch.cat(chosen, 1).numpy()
