import pytest

from boards.errors import UserError
from inference import weights
from inference.networks.grader import GraderNetwork
from inference.weights import SHIPPED, load_network, save_network


def test_the_shipped_weights_fit_the_budget():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 40e6


@pytest.mark.parametrize("damage", [lambda b: b[:-10], lambda b: b[:-9] + b"x" * 9, lambda b: b""])
def test_damage_is_found(tmp_path, damage):
    (tmp_path / "w").write_bytes(damage((SHIPPED / "grader.safetensors").read_bytes()))
    with pytest.raises(UserError, match="damaged"):
        load_network(tmp_path / "w", GraderNetwork)


def test_a_newer_format_is_refused(models, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(weights, "FORMAT", weights.FORMAT + 1)
        save_network(tmp_path / "w", models.grader.network)
    with pytest.raises(UserError, match="newer"):
        load_network(tmp_path / "w", GraderNetwork)
