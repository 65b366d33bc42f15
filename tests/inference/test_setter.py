from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from boards.batch import ClimbBatch
from boards.board import Role
from boards.geometry import moves
from boards.grades import Grade
from boards.registry import all_boards
from boards.request import SetRequest
from boards.rules import allowed_holds, keeps_rules
from boards.styles import Style, measure
from inference.models import GENERATORS
from inference.sampling.diffusion import noise_schedule, step_back
from inference.sampling.draft import Sampling, chances, choose
from inference.sampling.plans import PLANS, USUAL_ESTEEM, brief_for
from inference.setter import Manner, set_climb
from tests.support import BRAJ_CLIMB, KILTER, MOON

USUAL = SetRequest(KILTER, KILTER.default_wall, 40, Grade(20, 20))


def several(models, request, manner, count):
    rng = torch.Generator().manual_seed(0)
    return ClimbBatch.of(
        request.board, [set_climb(models, request, manner, rng).climb for _ in range(count)]
    )


@pytest.mark.parametrize("model", GENERATORS)
@pytest.mark.parametrize("board", all_boards())
@settings(max_examples=4)
@given(data=st.data())
def test_every_climb_keeps_the_rules_on_any_wall(models, model, board, data):
    facts = models.facts(board)
    wall, angle = data.draw(st.sampled_from(board.walls)), data.draw(st.sampled_from(board.angles))
    grade = Grade.near(data.draw(st.integers(facts.norms.easiest, facts.norms.hardest)))
    batch = several(models, SetRequest(board, wall, angle, grade), Manner(model), 1)
    assert keeps_rules(batch, allowed_holds(board, wall), facts.norms.reach_limit).all()
    assert not facts.knows(batch).any()


@pytest.mark.parametrize("model", GENERATORS)
def test_constraints_are_all_kept(models, model):
    pinned = ((1145, Role.START), (1254, Role.HAND), (1086, Role.FOOT))
    avoided = frozenset(range(1200, 1250))
    request = replace(USUAL, pinned=pinned, avoided=avoided, hold_count=13)
    for climb in several(models, request, Manner(model), 4).climbs():
        assert set(pinned) <= set(climb.holds) and len(climb.holds) == 13
        assert not avoided & set(climb.hold_ids)


@pytest.mark.parametrize("model", GENERATORS)
@pytest.mark.parametrize("step", [14, 24])
def test_the_generator_itself_follows_the_grade(models, model, step):
    batch = several(
        models, replace(USUAL, grade=Grade.near(step)), Manner(model, choose_by_grade=False), 12
    )
    assert models.grader.smooth(batch, 40).mean() == pytest.approx(step, abs=1.5)


@pytest.mark.parametrize("style", Style)
def test_each_style_moves_its_measure(models, style):
    batch = several(models, replace(USUAL, styles=frozenset([style])), Manner(), 6)
    scores = models.facts(KILTER).norms.standard_scores(measure(batch, moves(batch)))
    assert style.direction * scores[:, style.measure].mean() > 0.5


def test_a_low_temperature_keeps_the_length_and_the_feet(models):
    cold = several(models, USUAL, Manner(sampling=Sampling(0.3, 0.5)), 20)
    assert cold.lengths.mean() > 10.5 and cold.role_counts[:, Role.FOOT].mean() > 3


def test_climbs_vary_in_length_as_real_ones_do(models):
    # Of the real 6Cs on this board, 56% have seven or eight holds.
    request = SetRequest(MOON, MOON.default_wall, 40, Grade.near(20))
    plans = models.planner(brief_for(request, 20, USUAL_ESTEEM))[0].softmax(0).numpy()
    assert plans[np.isin(PLANS.sum(0), (7, 8))].sum() == pytest.approx(0.56, abs=0.05)


def test_a_known_climb_is_recognised_without_a_catalogue(models):
    assert models.facts(KILTER).knows(ClimbBatch.of(KILTER, [BRAJ_CLIMB]).without_roles()).all()


def test_the_gpts_cache_changes_nothing(models):
    network = models.gpt.network
    tokens = torch.randn(2, 5, network.config.width)
    cache = network.empty_cache(2, 5)
    stepped = torch.cat([network.step(tokens[:, n : n + 1], n, cache) for n in range(5)], 1)
    assert torch.allclose(stepped, network(tokens), atol=1e-3)


def test_top_p_and_choosing():
    weights = chances(torch.tensor([0.5, 0.05, 0.3, 0.15]).log(), Sampling(top_p=0.7))
    drawn = choose(weights.expand(4000, -1), torch.Generator().manual_seed(0))
    assert np.bincount(drawn[:, 0], minlength=4) / 4000 == pytest.approx(
        [0.625, 0, 0.375, 0], abs=0.03
    )


def test_each_diffusion_step_has_the_next_levels_noise():
    rng, levels = torch.Generator().manual_seed(0), noise_schedule(8)
    assert (levels[0], levels[-1]) == pytest.approx((120, 1.2)) and levels == sorted(levels)[::-1]
    points = 5 + levels[0] * torch.randn(20_000, generator=rng)
    points = step_back(points, torch.full_like(points, 5), levels[0], levels[1], rng)
    assert float(points.std()) == pytest.approx(levels[1], rel=0.03)
