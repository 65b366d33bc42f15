from dataclasses import replace

import pytest

from boards.batch import ClimbBatch
from boards.options import read_wall
from db.catalogue import Search
from tests.support import BRAJ_CLIMB, KILTER

ANY = Search(KILTER.default_wall, 40)


@pytest.fixture
def catalogue(catalogued):
    return catalogued.catalogues[KILTER]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("CREME bru", "Crème Brûlée"),
        ("braj proj", "Proj Braj"),
        ("crmee", "Crème Brûlée"),
        ('b52" *(', "B52"),
    ],
)
def test_names_are_forgiving(catalogue, typed, name):
    assert catalogue.suggest(typed, 5, typos=True)[0].name == name


def test_text_that_is_not_unicode_finds_nothing(catalogue):
    assert catalogue.suggest("\ud800", 5, typos=True) == []


def test_find_agrees_with_a_plain_filter(catalogue):
    everything, hold = list(catalogue), 1186
    bolt_ons = read_wall(KILTER, None, "1")
    for search, fits in [
        (replace(ANY, easiest=20, hardest=21), lambda each: 20 <= each.stats[0].difficulty <= 21),
        (
            replace(ANY, benchmark=True, quality=2.4),
            lambda each: each.stats[0].benchmark and each.stats[0].quality >= 2.4,
        ),
        (replace(ANY, using=frozenset([hold])), lambda each: hold in each.climb.hold_ids),
        (replace(ANY, avoiding=frozenset([hold])), lambda each: hold not in each.climb.hold_ids),
        (
            replace(ANY, wall=bolt_ons),
            lambda each: all(bolt_ons.has(KILTER.hold(h)) for h in each.climb.hold_ids),
        ),
    ]:
        assert catalogue.find(search, 100) == list(filter(fits, everything)) != []
    assert catalogue.find(replace(ANY, angle=25), 100) == []


def test_similar_climbs_and_sandbags_come_in_order(catalogue, models):
    nearly = replace(BRAJ_CLIMB, holds=BRAJ_CLIMB.holds[1:])
    assert catalogue.find(replace(ANY, similar_to=nearly), 3)[0].climb == BRAJ_CLIMB
    sandbags = catalogue.find(replace(ANY, sandbags=True), 10)
    grades = models.grader.smooth(ClimbBatch.of(KILTER, [each.climb for each in sandbags]), 40)
    gaps = [grade - each.stats[0].difficulty for grade, each in zip(grades, sandbags, strict=True)]
    assert len(gaps) == 10 and gaps == sorted(gaps, reverse=True) and gaps[-1] > 0
