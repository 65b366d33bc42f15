import pytest
import torch

from boards.errors import UserError
from training.loop import Recipe, fit


def train(checkpoint, fail_after=None, recipe=Recipe(4)):  # noqa: B008
    torch.manual_seed(0)
    model, calls = torch.nn.Linear(32, 32), []

    def loss(scale):
        calls.append(scale)
        if len(calls) == fail_after:
            raise KeyboardInterrupt
        return (model(torch.randn(8, 32, device=model.weight.device)) - scale).square().mean()

    fit("test", model, lambda rng: rng.random(3).tolist(), loss, recipe, checkpoint)
    return model.weight, len(calls)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "run.pt", fail_after=8)
    resumed, steps = train(tmp_path / "run.pt")
    assert steps == 6 and torch.equal(resumed, train(None)[0])


def test_another_runs_checkpoint_is_refused(tmp_path):
    train(tmp_path / "run.pt")
    with pytest.raises(UserError, match="other settings"):
        train(tmp_path / "run.pt", recipe=Recipe(5))
