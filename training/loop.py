"""The training loop of every network: seeded, resumable, and on a GPU if there is one."""

import timeit
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from boards.batch import Ints
from boards.errors import UserError
from training.optimizer import optimizers

WARM_UP = 0.02


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int = 256
    learning_rate: float = 4e-3
    weight_decay: float = 0.05
    embedding_decay: float = 0.05
    seed: int = 0


@cache
def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def training_dtype() -> torch.dtype:
    """bfloat16 where it is clearly faster. That differs by CPU, so it is timed."""
    if training_device().type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32

    def seconds(dtype: torch.dtype) -> float:
        matrix = torch.ones(384, 384, dtype=dtype)
        return min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=10))

    return torch.bfloat16 if 2 * seconds(torch.bfloat16) < seconds(torch.float32) else torch.float32


def fit[Batch](
    name: str,
    model: nn.Module,
    batches: Callable[[np.random.Generator], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    recipe: Recipe,
    checkpoint: Path | None = None,
) -> None:
    """Trains in place. With a checkpoint, it saves after each epoch and continues from there."""
    device, dtype = training_device(), training_dtype()
    model.to(device).train()
    steppers = optimizers(
        model, recipe.learning_rate, recipe.weight_decay, recipe.embedding_decay, dtype
    )
    done = _resume(checkpoint, model, steppers, recipe) if checkpoint else 0
    with tqdm(desc=name, total=recipe.epochs, initial=done, unit="epoch") as bar:
        for epoch in range(done, recipe.epochs):
            rng = np.random.default_rng([recipe.seed, epoch])
            torch.manual_seed(int(rng.integers(2**63)))
            epoch_batches, total = batches(rng), 0.0
            for step, batch in enumerate(epoch_batches):
                progress = (epoch + (step + 0.5) / len(epoch_batches)) / recipe.epochs
                rate = recipe.learning_rate * min(progress / WARM_UP, 1 - progress)
                with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
                    value = loss(batch)
                _step(model, steppers, value, rate)
                total += value.item()
            if checkpoint:
                _save(checkpoint, model, steppers, recipe, epoch + 1)
            bar.set_postfix(loss=f"{total / max(len(epoch_batches), 1):.4f}", refresh=False)
            bar.update()
    model.cpu().eval()


def length_batches(rows: Ints, lengths: Ints, size: int, rng: np.random.Generator) -> list[Ints]:
    """Shuffled batches of climbs with about the same number of holds, to save padding."""
    order = rows[np.argsort(lengths[rows] + rng.uniform(0, 2, len(rows)))]
    batches = np.array_split(order, max(1, round(len(order) / size)))
    return [batches[place] for place in rng.permutation(len(batches))]


def _step(
    model: nn.Module, steppers: list[torch.optim.Optimizer], loss: Tensor, rate: float
) -> None:
    model.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
    for stepper in steppers:
        for group in stepper.param_groups:
            group["lr"] = rate
        stepper.step()


def _identity(model: nn.Module, recipe: Recipe) -> dict[str, object]:
    shapes = {name: list(tensor.shape) for name, tensor in model.state_dict().items()}
    return {"recipe": asdict(recipe), "shapes": shapes}


def _save(
    path: Path, model: nn.Module, steppers: list[torch.optim.Optimizer], recipe: Recipe, done: int
) -> None:
    state = {
        "identity": _identity(model, recipe),
        "done": done,
        "model": model.state_dict(),
        "steppers": [stepper.state_dict() for stepper in steppers],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def _resume(
    path: Path, model: nn.Module, steppers: list[torch.optim.Optimizer], recipe: Recipe
) -> int:
    if not path.exists():
        return 0
    state = torch.load(path, map_location=training_device(), weights_only=True)
    if state["identity"] != _identity(model, recipe):
        raise UserError(f"{path} is from a run with other settings; delete it or train elsewhere.")
    model.load_state_dict(state["model"])
    for stepper, saved in zip(steppers, state["steppers"], strict=True):
        stepper.load_state_dict(saved)
    return int(state["done"])
