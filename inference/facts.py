"""What is known about each board's real climbs, without holding any of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from boards.batch import ClimbBatch, Floats, Mask
from boards.norms import Norms
from boards.rules import fingerprints, fingerprints_one_hold_away
from inference.weights import read_tensors, write_tensors


@dataclass(frozen=True)
class BoardFacts:
    norms: Norms
    fingerprints: NDArray[np.uint32]  # sorted
    usage: Floats  # (steps, holds): the share of the climbs near each grade that use each hold
    hardness: Floats  # (holds,): Font steps that a hold adds to a climb, against an average hold

    def knows(self, batch: ClimbBatch) -> Mask:
        return self._has(fingerprints(batch))

    def nearly_knows(self, batch: ClimbBatch) -> Mask:
        """Whether each climb is a known one with a hold more or less."""
        return np.asarray(self._has(fingerprints_one_hold_away(batch)).any(1))

    def _has(self, marks: NDArray[np.uint32]) -> Mask:
        nearest = self.fingerprints.take(np.searchsorted(self.fingerprints, marks), mode="clip")
        return np.asarray(nearest == marks)


def save_facts(path: Path, facts: Mapping[str, BoardFacts]) -> None:
    tensors = {}
    for name, each in facts.items():
        tensors[f"{name}.fingerprints"] = torch.from_numpy(each.fingerprints)
        tensors[f"{name}.usage"] = torch.from_numpy(each.usage).half()
        tensors[f"{name}.hardness"] = torch.from_numpy(each.hardness).half()
    write_tensors(path, tensors, {name: asdict(each.norms) for name, each in facts.items()})


def load_facts(path: Path) -> dict[str, BoardFacts]:
    tensors, config, _ = read_tensors(path)
    facts = {}
    for name, norms in config.items():
        norms["grade_counts"] = {int(angle): row for angle, row in norms["grade_counts"].items()}
        facts[name] = BoardFacts(
            Norms(**norms),
            tensors[f"{name}.fingerprints"].numpy(),
            tensors[f"{name}.usage"].float().numpy(),
            tensors[f"{name}.hardness"].float().numpy(),
        )
    return facts
