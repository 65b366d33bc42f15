"""Muon for the hidden matrices, which learns in fewer passes, and AdamW for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

SMALLEST_MATRIX_SIDE = 32
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    """torch's own Muon always computes in bfloat16, which is very slow on some CPUs."""

    def __init__(
        self, matrices: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                velocity = self.state[matrix].setdefault("velocity", torch.zeros_like(matrix))
                velocity.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalise(matrix.grad.lerp(velocity, MOMENTUM).to(self.dtype))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                # Scaled to the size of an AdamW step, so that one learning rate serves both.
                matrix.add_(update, alpha=-0.2 * group["lr"] * max(matrix.shape) ** 0.5)


def optimizers(
    model: nn.Module, lr: float, weight_decay: float, embedding_decay: float, dtype: torch.dtype
) -> list[torch.optim.Optimizer]:
    matrices: list[Tensor] = []
    tables: list[Tensor] = []
    rest: list[Tensor] = []
    for module in model.modules():
        for parameter in module.parameters(recurse=False):
            wide = parameter.ndim == 2 and min(parameter.shape) >= SMALLEST_MATRIX_SIDE
            if not parameter.requires_grad:
                continue
            if isinstance(module, nn.Embedding):
                (tables if module.num_embeddings > 100 else rest).append(parameter)
            else:
                (matrices if wide else rest).append(parameter)
    groups = [
        {"params": tables, "weight_decay": embedding_decay},
        {"params": rest, "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(groups, lr, betas=(0.9, 0.99), fused=True)
    return [adam, Muon(matrices, lr, weight_decay, dtype)] if matrices else [adam]


def _orthogonalise(gradient: Tensor) -> Tensor:
    tall = gradient.shape[0] > gradient.shape[1]
    matrix = gradient.T if tall else gradient
    matrix = matrix / (matrix.norm() + 1e-7)
    first, second, third = NEWTON_SCHULZ
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=second, alpha=third)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=first)
    return matrix.T if tall else matrix
