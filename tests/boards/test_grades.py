import pytest

from boards.errors import UserError
from boards.grades import STEPS, Grade, font, nearest_step, read_grade, read_grade_range, v_grade
from tests.support import MOON


@pytest.mark.parametrize(
    "text", ["7a+", "7A+", "f7A+", "v7", "V 7", "7a+/V7", "`7a+`.", "7a + (V7)", "23", "22,6"]
)
def test_spellings_of_one_grade(text):
    assert read_grade(text) == Grade(23, 23)


def test_every_grade_reads_back():
    for step in STEPS:
        assert read_grade(font(step, MOON)) == Grade(step, step)
        assert read_grade(v_grade(step)).covers(step)


def test_known_values():
    assert (nearest_step(14.997), nearest_step(14.5), nearest_step(14.49)) == (15, 15, 14)
    assert (font(16), font(33), v_grade(25), font(22, MOON)) == ("6a", "8c+", "V8", "7A")
    assert read_grade("5+") == Grade(13, 13)
    assert read_grade("V5") == Grade(20, 21)
    assert read_grade_range("V6 to 6a") == Grade(16, 22)


@pytest.mark.parametrize("text", ["", "7", "9a", "V17", "7a/V2", "6d", "nan", "99"])
def test_what_is_no_grade(text):
    with pytest.raises(UserError):
        read_grade(text)
