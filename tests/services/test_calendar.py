import pytest

from boards.errors import UserError
from services.calendar import read_time, read_weekdays, read_zone


@pytest.mark.parametrize("text", ["18:30", "1830", "18h30", "6.30 PM", "6:30p.m.", "18:30:00"])
def test_spellings_of_a_time(text):
    assert read_time(text) == 18 * 60 + 30


def test_midnight_and_noon():
    assert [read_time(text) for text in ("12am", "12 pm", "0:05", "7")] == [0, 720, 5, 420]


@pytest.mark.parametrize(
    ("text", "bits"),
    [
        ("Mon-Fri", 31),
        ("weekends", 96),
        ("tues and Thursdays", 10),
        ("sat to mon", 97),
        ("every day", 127),
    ],
)
def test_weekdays(text, bits):
    assert read_weekdays(text) == bits


def test_zones_by_name_or_city():
    assert read_zone("new york") == read_zone("america/new_york") == "America/New_York"


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_time, "24:00"), (read_time, "13pm"), (read_weekdays, "t"), (read_zone, "../etc")],
)
def test_refusals(read, text):
    with pytest.raises(UserError):
        read(text)
