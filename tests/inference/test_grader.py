import random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from boards.batch import ClimbBatch
from boards.registry import all_boards
from inference.grader import summarise
from inference.networks.grader import cumulative, probabilities
from tests.support import SHARED, needs_shared, random_climb
from training.dataset import read_folder
from training.evaluation.grading import as_shown

BASELINES = [1.074, 1.304, 0.802, 1.270, 1.223, 0.995, 0.743, 0.907, 1.324, 1.178, 1.146]


def test_the_cumulative_link_against_known_values():
    at_most = cumulative(torch.tensor([0.0, np.log(3)]), torch.tensor(0.0), torch.tensor(1.0))
    assert probabilities(at_most).tolist() == pytest.approx([0.5, 0.25, 0.25])


def test_median_and_interval_against_known_values():
    chances = np.zeros((1, 24), "f")
    chances[0, 10:13] = 0.2, 0.4, 0.4
    found = summarise(chances, whole_grades=0)
    assert [found.low[0], found.difficulty[0], found.high[0]] == pytest.approx([20, 21.25, 22.25])
    assert 21 < summarise(chances, whole_grades=1).difficulty[0] < 21.1


@settings(max_examples=40)
@given(st.sampled_from(all_boards()), st.integers(), st.integers(3, 20))
def test_common_sense(models, board, seed, count):
    rng = random.Random(seed)
    batch = ClimbBatch.of(board, [random_climb(board, rng, count)])
    curve = models.grader.curves(batch)
    assert (np.diff(curve) >= 0).all()
    order = rng.sample(range(count), count)
    shuffled = ClimbBatch(board, batch.places[:, order], batch.roles[:, order])
    assert models.grader.curves(shuffled) == pytest.approx(curve, abs=1e-3)
    assert (models.grader.curves(batch.mirror()) == curve).all()
    among_others = ClimbBatch.joined([ClimbBatch.of(board, [random_climb(board, rng, 25)]), batch])
    assert models.grader.curves(among_others)[1:] == pytest.approx(curve, abs=1e-3)


@needs_shared
@pytest.mark.parametrize(("board", "baseline"), list(zip(all_boards(), BASELINES, strict=True)))
def test_the_shipped_grader_beats_the_baseline_with_a_fair_range(models, board, baseline):
    rows = read_folder(SHARED, [board])[0].val.scored
    found, true = as_shown(models, rows.batch, rows.angle), rows.difficulty
    assert np.abs(found.difficulty - true).mean() <= 0.95 * baseline
    noise = 2 * (0.8 * 0.2 / len(rows)) ** 0.5  # more than four points on the Minis' few rows
    inside = np.mean((found.low <= true) & (true <= found.high))
    assert inside == pytest.approx(0.8, abs=max(0.04, noise))
