import random
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from boards.board import Role
from boards.coordinates import write_coordinates
from boards.errors import UserError
from boards.links import read_link
from boards.notation import holds_in_prose, read_holds, read_some_holds, unwrap
from boards.registry import all_boards, find_board
from tests.support import BRAJ, BRAJ_CLIMB, KILTER, MOON, MOON_FRAMES, MOON_TEXT, random_climb


def read(text, board=None):
    return read_holds(unwrap(text), [board] if board else all_boards())[0]


@pytest.mark.parametrize(
    "text",
    [
        BRAJ.upper(),
        f'"{BRAJ}".',
        f"```text\n{BRAJ}\n```",
        f"\ufeff {BRAJ[:30]}\n{BRAJ[30:]}",
        BRAJ.replace("p", ", p"),
        BRAJ.replace("r1", "r4"),
        "".join(f"h{KILTER.hold(hold).hole_id}p{12 + role}" for hold, role in BRAJ_CLIMB.holds)
        + "s1e2",
    ],
)
def test_spellings_of_a_frame_string(text):
    assert read(text) == BRAJ_CLIMB


@pytest.mark.parametrize(
    "text",
    [
        MOON_TEXT,
        "A5|B8,E12,G15|I18",
        "Start: a5; b8, e12, g15; Finish: i18.",
        "start: A5 B8 E12 G15 finish: I18",
        "A5 (start) B8 E12 G15 I18 (top)",
        "finish I18\nstart holds: A5\nhands: B8-E12-G15",
        "s~A5~|l~B8~|r~E12~|m~G15~|e~I18~",
        "l#S4,P28,P83,P122,E161#",
        MOON_FRAMES,
    ],
)
def test_spellings_of_a_moon_problem(text):
    assert read(text, MOON).frames == MOON_FRAMES


@pytest.mark.parametrize(
    "text", ["A5 B8 E12 G15 I18", "i18,g15, e12;b8 and a5", "A5B8E12G15I18", "A5|B8|E12|G15|I18"]
)
def test_coordinates_without_roles(text):
    climb = read(text, MOON)
    assert not climb.has_roles and climb.hold_ids == (45, 79, 126, 161, 196)


def test_the_led_strip_follows_a_minis_rows():
    assert read("l#S1,E12#", find_board("moon-mini-2025")).frames == "p12r42p123r44"


@pytest.mark.parametrize(
    ("text", "board", "cause"),
    [
        ("``", None, "empty"),
        (BRAJ[:-1], None, "cut off"),
        (BRAJ[:-4], None, "cut off"),
        (BRAJ + "p1086r13", None, "twice"),
        (BRAJ + "p9999r13", None, "no hold p9999"),
        (BRAJ, MOON, "no hold"),
        (f'{BRAJ},"x1086p1090r13', None, "route"),
        (MOON_FRAMES, None, "name the board"),
        ("A5 B8 A6", MOON, "no hold A6"),
        ("A5 B8 L3", MOON, "L3 is not on"),
        ("A5 B8 E12 G", MOON, "not a hold"),
        ("A5 B8|E12 I18", MOON, "three groups"),
        ("start: A5 B4 C5 E12 finish: I18", MOON, "where the starts end"),
        ("l#S4,P28,E16", MOON, "cut off"),
        ("s~A5~|l~B", MOON, "cut off"),
        ("A5 B8", KILTER, "no coordinates"),
        ("A5 " * 3000, MOON, "the most is"),
    ],
)
def test_bad_input_names_its_cause(text, board, cause):
    with pytest.raises(UserError, match=cause):
        read(text, board)


@given(st.sampled_from(all_boards()), st.integers(), st.integers(3, 30))
def test_what_is_written_reads_back(board, seed, count):
    climb = random_climb(board, random.Random(seed), count)
    assert read(climb.frames, board) == climb
    if board.grid:
        assert read(write_coordinates(climb), board) == climb


PIECES = [
    "p",
    "r",
    "h",
    "x",
    "1086",
    "45",
    "12",
    "42",
    "0",
    "A",
    "k",
    "18",
    "start",
    "top",
    "l#",
    "s~",
    "²",
    "٣",
    "İ",
    *'#~|,:( )\n"/',
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(),
    st.sampled_from([MOON, KILTER]),
)
@example("p1r" + "9" * 5000, MOON)
def test_any_text_gives_a_climb_or_a_clear_error(text, board):
    for parse in (read_link, holds_in_prose, lambda text: read_some_holds(text, board)):
        with suppress(UserError):
            parse(text)
    with suppress(UserError):
        found = read_holds(unwrap(text), [board])
        assert found is None or read(found[0].frames, board) == found[0]


def test_some_holds_get_likely_roles_unless_they_name_their_own():
    assert dict(read_some_holds("A5 E12 I18", MOON)) == {
        45: Role.START,
        126: Role.HAND,
        196: Role.FINISH,
    }
    assert read_some_holds("p45r43", MOON) == ((45, Role.HAND),)
    assert read_some_holds("1186, p1460", KILTER) == ((1186, Role.HAND), (1460, Role.FOOT))


def test_holds_among_words_are_taken_only_as_one_run():
    assert holds_in_prose("try A5 B8 E12 today").split() == ["A5", "B8", "E12"]
    assert holds_in_prose("try A5 B8 E12 and then jump to I18") is None
