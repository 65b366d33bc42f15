"""The generator interface: a draft with open slots goes in, and holds come out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import torch
from torch import Tensor

from boards.batch import ClimbBatch, Floats, Ints, Mask
from inference.networks.setting import Brief, SetterNetwork

OPEN = -1
PLACING_ORDER = np.array([0, 2, 1, 3, 4])  # by role: starts, finishes, hands, feet, padding
FORBIDDEN = -1e9


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0
    top_p: float = 1.0


@dataclass(frozen=True)
class Draft:
    """Candidates for one request. They have equally many slots, and pinned slots come first."""

    brief: Brief
    roles: Ints  # (candidates, slots)
    pinned: Ints  # (candidates, slots): a place on the board, or OPEN
    allowed: Mask  # (roles, holds)
    between: ClimbBatch | None = None  # climbs to blend, for a generator with a latent space

    def penalties(self) -> Tensor:
        """(candidates, slots, holds): added to logits, it leaves only what a slot may take."""
        allowed = self.allowed[self.roles]
        candidates, slots = np.nonzero(self.pinned != OPEN)
        places = self.pinned[candidates, slots]
        allowed[candidates, :, places] = False
        allowed[candidates, slots] = False
        allowed[candidates, slots, places] = True
        return torch.from_numpy(~allowed) * FORBIDDEN


@dataclass
class Trace:
    """How the candidates came about, step by step, for an animation."""

    chances: list[Floats] = field(default_factory=list)  # (candidates, holds) for each slot
    points: list[Floats] = field(default_factory=list)  # (candidates, slots, 2), inches


class Generator[AnySetter: SetterNetwork](ABC):
    # Steps from the grade within which candidates count as equal. Insisting on the very nearest
    # makes climbs more alike than real ones.
    tolerance = 0.1

    def __init__(self, network: AnySetter) -> None:
        self.network = network
        self.version = network.version
        self._table = cache(network.table)

    @abstractmethod
    def fill(
        self, draft: Draft, sampling: Sampling, rng: torch.Generator, trace: Trace | None = None
    ) -> Ints:
        """(candidates, slots): a place on the board for every slot."""


def chances(logits: Tensor, sampling: Sampling) -> Tensor:
    """Weights over the last axis after temperature and top-p, not normalised."""
    if sampling.temperature != 1:
        logits = logits / sampling.temperature
    weights = logits.softmax(-1)
    if sampling.top_p < 1:
        ordered = np.sort(weights.numpy(), axis=-1)  # several times faster than torch's sort
        dropped = (ordered.cumsum(-1)[..., :-1] < 1 - sampling.top_p).sum(-1, keepdims=True)
        weights = weights * (weights >= torch.from_numpy(np.take_along_axis(ordered, dropped, -1)))
    return weights


def choose(weights: Tensor, rng: torch.Generator) -> Tensor:
    """(…, 1) indices into the last axis. `torch.multinomial` draws a number for every entry."""
    running = weights.cumsum(-1)
    total = running[..., -1:]
    return torch.searchsorted(running, total * (1 - torch.rand(total.shape, generator=rng)))
