"""Learning from votes, on simulated clubs."""

from dataclasses import replace

import pytest

from benchmarks.simulated_club import Club, has_big_moves, sample
from boards.errors import UserError
from db import posts, reactions
from db.reactions import Action, Change, Kind
from services import learning
from services.engine import Engine
from services.grading import grade
from services.profiles import Profile
from services.reading import read_subject
from services.records import post_of
from services.voting import calibration
from tests.support import MOON
from training.tune_grader import tune_grader


@pytest.fixture(scope="module")
def club(models):
    return Club.on(models, MOON)


def test_calibration_finds_a_stiff_wall_and_waits_for_votes(club):
    votes = club.votes(bias=1)
    assert 0.5 < calibration(votes) < 1.2
    assert 0 <= calibration(votes[:3]) < 0.25


def test_one_perverse_member_moves_little(club):
    for honest in (club.votes(), club.votes(bias=1)):
        perverse = club.perverse(honest)
        assert abs(calibration(perverse)) < 0.25
        assert abs(calibration(honest + perverse) - calibration(honest)) < 0.25
        feedback = learning.feedback_of(honest + perverse)
        assert not tune_grader(club.models.grader.network, feedback, lambda: club.pool)[1].adopted


def test_fine_tuning_removes_half_of_a_few_hard_holds(club):
    bias = club.hard_holds()
    assert club.share_removed(club.votes(bias), bias) > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_not_adopted(club, seed):
    noise = learning.feedback_of(replace(club, seed=seed).votes(careless=1))
    networks, lines = learning.tune(club.models, {MOON: noise})
    assert networks == {} and all("not adopted; held-back" in line for line in lines)


async def test_finetune_is_taken_up_and_rolled_back(club, engine, db, settings):
    assert "no votes" in (await learning.finetune(settings))[0]
    votes = club.votes(club.hard_holds(), 3 * has_big_moves(club.pool, club.pool) - 1.5)
    messages = {frames: number for number, frames in enumerate({vote.frames for vote in votes}, 1)}
    for frames, message_id in messages.items():
        answer = grade(club.models, read_subject(engine, frames, MOON.name, 40, Profile()))
        await posts.add_posts(db, [post_of(answer, 1, 1, message_id)])
    changes = [
        Change(Action.ADD, messages[vote.frames], vote.user_id, kind.name, False, kind)
        for vote in votes
        for kind in (
            (Kind.FAIR, Kind.STIFF, Kind.SOFT)[vote.opinion],
            Kind.LIKE if vote.liked > 0 else Kind.DISLIKE,
        )
    ]
    await reactions.apply_changes(db, changes)

    running = Engine(settings)
    before = running.models.load_all()
    await learning.finetune(settings)
    running.refresh()
    after = running.models.load_all()
    assert after["grader"] != before["grader"] and after["gpt"] != before["gpt"]
    shares = [
        has_big_moves(sample(each, MOON, "gpt", count=400), club.pool).mean()
        for each in (club.models, running.models)
    ]
    assert shares[1] > shares[0] + 0.07  # two standard errors of the difference

    assert learning.roll_back(settings) == "Back to the base weights."
    running.refresh()
    assert running.models.load_all() == before
    with pytest.raises(UserError, match="nothing to roll back"):
        learning.roll_back(settings)
