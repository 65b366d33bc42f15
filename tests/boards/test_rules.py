import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree

from boards.batch import ClimbBatch
from boards.geometry import moves
from boards.notation import read_holds
from boards.registry import all_boards
from boards.rules import allowed_holds, fingerprint, keeps_rules
from tests.support import BRAJ_CLIMB, MOON, MOON_TEXT, random_climb


@given(st.sampled_from(all_boards()), st.integers())
def test_moves_are_the_minimum_spanning_tree(board, seed):
    rng = random.Random(seed)
    batch = ClimbBatch.of(board, [random_climb(board, rng, count) for count in (3, 7, 15)])
    for row, lengths in enumerate(moves(batch).lengths):
        places = batch.places[row, batch.hands[row]]
        tree = minimum_spanning_tree(board.distances[np.ix_(places, places)])
        assert sorted(lengths[lengths > 0]) == pytest.approx(sorted(tree.data))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (MOON_TEXT, True),
        ("B8|E12,G15|I18", False),
        ("A5|B8,E12|G15", False),
        ("A5,C5,D5|B8,E12,G15|I18", False),
        ("A5|G15|I18", False),
        ("A5 B8 E12 G15 I18", False),
    ],
)
def test_each_rule(text, kept):
    batch = ClimbBatch.of(MOON, [read_holds(text, [MOON])[0]])
    assert keeps_rules(batch, allowed_holds(MOON, MOON.default_wall), 50).tolist() == [kept]


def test_fingerprints_never_change_and_ignore_roles():
    without_roles = ClimbBatch.of(BRAJ_CLIMB.board, [BRAJ_CLIMB]).without_roles().climb(0)
    assert fingerprint(BRAJ_CLIMB) == fingerprint(without_roles) == 2128214399
