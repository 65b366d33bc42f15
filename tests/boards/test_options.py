import pytest

from boards.errors import UserError
from boards.options import read_angle, read_wall
from boards.registry import find_board
from tests.support import KILTER, MOON


@pytest.mark.parametrize("text", [40, "40", "40°", " 40 deg", "40.0", "40,00", "040", "4.0E+01"])
def test_spellings_of_an_angle(text):
    assert read_angle(text, KILTER) == 40


@pytest.mark.parametrize("text", ["30", "-40", "40.5", "steep", ""])
def test_angles_that_the_board_lacks(text):
    with pytest.raises(UserError, match="25° or 40°"):
        read_angle(text, MOON)


def test_spellings_of_a_board_and_its_sets():
    assert {find_board(text) for text in ("MoonBoard 2016", "moon_2016", "2016")} == {MOON}
    assert (
        read_wall(MOON, None, "a + hold set B").sets == read_wall(MOON, "1", "2 3").sets == (2, 3)
    )
    with pytest.raises(UserError, match="not a size"):
        read_wall(KILTER, "11")
