"""Weights on disk: one safetensors file per network, with its config in the metadata."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zlib import crc32

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from boards.errors import UserError
from inference.networks.holds import Network

SHIPPED = Path(__file__).parent / "shipped"
FORMAT = 1


def weights_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"


def write_tensors(path: Path, tensors: Mapping[str, Tensor], config: object) -> None:
    tensors = {name: tensor.contiguous() for name, tensor in tensors.items()}
    header = {"format": FORMAT, "checksum": _checksum(tensors), "config": config}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(save(dict(tensors), {"cruxbot": json.dumps(header)}))
    partial.replace(path)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], Any, str]:
    """The tensors, their config, and a short version that changes with their values."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["cruxbot"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header["format"] > FORMAT:
            raise UserError(f"{path} is from a newer Cruxbot; upgrade to read it.")
        if header["checksum"] != _checksum(tensors):
            raise ValueError("its checksum is wrong")
    except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"The weights file {path} is damaged or missing: {error}.") from error
    return tensors, header["config"], header["checksum"]


def save_network(path: Path, network: Network) -> None:
    tensors = {name: tensor.half() for name, tensor in network.state_dict().items()}
    write_tensors(path, tensors, asdict(network.config))


def load_network[AnyNetwork: Network](path: Path, kind: type[AnyNetwork]) -> AnyNetwork:
    tensors, config, version = read_tensors(path)
    try:
        with torch.random.fork_rng([]):
            network = kind(kind.config_type(**config))
        network.load_state_dict(tensors)
    except (TypeError, RuntimeError) as error:
        raise UserError(f"{path} does not hold the weights of a {kind.__name__}.") from error
    network.version = version
    return network.eval().requires_grad_(False)


def _checksum(tensors: Mapping[str, Tensor]) -> str:
    checksum = 0
    for name in sorted(tensors):
        checksum = crc32(tensors[name].numpy().tobytes(), checksum)
    return f"{checksum:08x}"
