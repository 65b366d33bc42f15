from dataclasses import replace

import pytest

from boards.batch import ClimbBatch
from boards.options import read_wall
from db.catalogue import MOST_COMPLETIONS, Search
from services.importing import import_file
from tests.support import BRAJ_CLIMB, KILTER, listed_climbs, write_snapshot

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


def test_an_unfinished_word_finds_every_name_that_it_starts(engine, tmp_path):
    names = ["Crimp", "Crimps", "Crimpy 123456", "Crimson", "123456a", "Überhang", "काकाजी"]
    names += [f"Sloper{number}" for number in range(MOST_COMPLETIONS + 5)]
    climbs = [
        (uuid, name, *rest)
        for name, (uuid, _, *rest) in zip(names, listed_climbs(len(names)), strict=True)
    ]
    import_file(engine, write_snapshot(tmp_path / "snapshot.db", climbs), None)
    engine.refresh()
    for typed, expected in {
        "crimp": names[:3],
        "crimps": ["Crimps"],
        "crimpo": [],
        "12345": ["Crimpy 123456", "123456a"],
        "überh": ["Überhang"],
        "काका": ["काकाजी"],
        "slope": names[7:],
    }.items():
        found = engine.catalogues[KILTER].suggest(typed, len(names), typos=False)
        assert [each.name for each in found] == expected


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
