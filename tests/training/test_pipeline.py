import re

import numpy as np
import pytest

from tests.support import MOON, write_data_folder
from training.dataset import read_folder
from training.evaluation.judges import realism_auc
from training.ordinary import ordinary_climbs


@pytest.fixture(scope="module")
def climbs(models):
    pool = ordinary_climbs(models, MOON)
    return pool[np.random.default_rng(0).permutation(len(pool))[:800]]


@pytest.fixture
def folder(tmp_path, models, climbs):
    return write_data_folder(
        tmp_path / "set", MOON, climbs.climbs(), models.grader.smooth(climbs, 40)
    )


def test_train_then_evaluate_and_set(cruxbot, folder, monkeypatch, tmp_path):
    assert cruxbot("train", folder, "--out", "run", "--epochs", 6).exit_code == 0
    parts = ("--only", "grader", "--only", "gpt", "--climbs", 20, "--plots", "plots")
    tables = cruxbot("evaluate", folder, "--weights", "run", *parts).stdout
    true = read_folder(folder)[0].val.difficulty
    error = float(re.search(r"\| moon-2016 \| 100 \| ([\d.]+)", tables)[1])
    assert error < 0.85 * np.abs(true - np.median(true)).mean()
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {
        "confusion.png",
        "calibration.png",
        "gpt-moon-2016.png",
    }
    monkeypatch.setenv("CRUXBOT_WEIGHTS_DIR", "run")
    assert cruxbot("set", "--board", "moon-2016").exit_code == 0
    assert "not trained on Kilter" in cruxbot("set", "--board", "kilter").stderr


def test_training_from_the_catalogue(cruxbot, folder, tmp_path):
    assert (
        cruxbot("import", folder / "climbs" / "moon-2016.csv.gz", "--board", "moon-2016").exit_code
        == 0
    )
    assert (
        cruxbot(
            "train", "--catalogue", "--out", "run", "--only", "planner", "--epochs", 1
        ).exit_code
        == 0
    )
    assert (tmp_path / "run" / "planner.safetensors").exists()


def test_the_realism_judge_can_tell(climbs):
    by_length = np.argsort(climbs.lengths)
    assert realism_auc(climbs[by_length[:100]], climbs[by_length[-100:]]) > 0.9
    assert realism_auc(climbs[:200], climbs[200:400]) < 0.6
