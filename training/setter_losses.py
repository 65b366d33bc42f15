"""What each generator, and the planner, is trained to do. Losses are nats per hold or plan."""

import math
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from boards.batch import EMPTY
from inference.networks.ddpm import LEAST_NOISE, MOST_NOISE, PINNED_NOISE, DdpmNetwork, centred
from inference.networks.gpt import GptNetwork
from inference.networks.planner import CHOICES, FEWEST, PlannerNetwork
from inference.networks.vae import VaeNetwork
from training.setter_data import SetterBatch

TYPICAL_HOLDS = 10
GEOMETRY_ONLY = 0.05  # share of batches in which the DDPM does not know the holds' identities
PINNING = 0.2  # share of climbs that the DDPM sees with some holds fixed
OUTLINE_WEIGHT = 0.5


def planner_loss(network: PlannerNetwork, batch: SetterBatch) -> Tensor:
    counts = F.one_hot(batch.roles, EMPTY + 1).sum(1)
    plan = torch.zeros_like(counts[:, 0])
    for role, (fewest, choices) in enumerate(zip(FEWEST, CHOICES, strict=True)):
        plan = plan * choices + counts[:, role] - fewest
    return F.cross_entropy(network(batch.brief).float(), plan, reduction="none")


def gpt_loss(network: GptNetwork, batch: SetterBatch) -> Tensor:
    table = network.table(batch.brief.board)
    previous = F.pad(F.embedding(batch.places[:, :-1], table.inputs), (0, 0, 1, 0))
    hidden = network(network.context(batch.brief, batch.roles, ordered=True) + previous)
    return _any_remaining_hold(table.scores(hidden, batch.roles), batch)


def vae_loss(network: VaeNetwork, batch: SetterBatch) -> Tensor:
    table = network.table(batch.brief.board)
    context = network.context(batch.brief, batch.roles, ordered=True)
    described = network.describe(table, batch.places, batch.roles).float()
    mean, log_variance = network.encode(described, context)
    latent = mean + (log_variance / 2).exp() * torch.randn_like(mean)
    placed = described.cumsum(1) - described
    hidden = network.decode(network.from_latent(latent)[:, None], context, placed)
    logits = network.lit_logits(latent, context, table).float()
    lit = torch.zeros_like(logits).scatter_add(1, batch.places, (batch.roles != EMPTY).float())
    outline = F.binary_cross_entropy_with_logits(logits, lit, reduction="none").sum(1)
    divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(1) / 2
    holds = _any_remaining_hold(table.scores(hidden, batch.roles), batch)
    return holds + (OUTLINE_WEIGHT * outline + divergence) / TYPICAL_HOLDS


def ddpm_loss(network: DdpmNetwork, batch: SetterBatch) -> Tensor:
    board, places, roles = batch.brief.board, batch.places, batch.roles
    table = network.table(board, network.training and bool(torch.rand(()) < GEOMETRY_ONLY))
    positions = centred(network.vocabulary.positions[network.vocabulary.spans[board]])
    first, second, pinning, share = torch.rand(4, len(places), 1, device=places.device)
    # Most of a climb is decided at middling noise, so that is drawn most often.
    level = torch.where(second < 0.5, first, (first + 2 * second - 1) / 2)
    noise = LEAST_NOISE * (level * math.log(MOST_NOISE / LEAST_NOISE)).exp()
    pinned = (pinning < PINNING) & (torch.rand(places.shape, device=places.device) < share)
    noise = torch.where(pinned, PINNED_NOISE, noise)[..., None]
    points = positions[places] + noise * torch.randn_like(positions[places]) * ~pinned[..., None]
    context = network.context(batch.brief, roles, ordered=False)
    logits = network(points, noise, roles, context, table, positions)
    wrong = -logits.float().log_softmax(-1).gather(2, places[..., None])[..., 0]
    loss: Tensor = (wrong * ((roles != EMPTY) & ~pinned)).sum(1) / TYPICAL_HOLDS
    return loss


def _any_remaining_hold(logits: Tensor, batch: SetterBatch) -> Tensor:
    """Every hold still to come in the slot's role is equally right."""
    roles, slots = batch.roles, batch.roles.shape[1]
    right = (roles[:, None] == roles[:, :, None]).triu().float()
    chances = logits.float().log_softmax(-1).gather(2, batch.places[:, None].expand(-1, slots, -1))
    per_slot = -(chances * right).sum(2) / right.sum(2)
    return (per_slot * (roles != EMPTY)).sum(1) / TYPICAL_HOLDS


# Each gives one loss per climb.
LOSSES: dict[str, Callable[[Any, SetterBatch], Tensor]] = {
    "planner": planner_loss,
    "gpt": gpt_loss,
    "ddpm": ddpm_loss,
    "vae": vae_loss,
}
