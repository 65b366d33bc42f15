from urllib.parse import parse_qs, urlparse

import pytest

from boards.errors import UserError
from boards.links import ClimbLink, bluetooth_link, editor_link, read_link
from boards.options import read_wall
from tests.support import BRAJ, BRAJ_CLIMB, KILTER

UUID = "00007da715ce4e7dbf60928d240ce7f2"


@pytest.mark.parametrize(
    ("text", "angle"),
    [
        (f"https://kilterboardapp.com/climbs/{UUID.upper()}", None),
        (f"look: tensionboardapp2.com/climbs/{UUID}?ref=1", None),
        (f"boardsesh.com/kilter/original/12x12-square/screw_bolt/45/view/bad-beef-{UUID}", 45),
        ("boardsesh.com/b/home/25/view/00007da7-15ce-4e7d-bf60-928d240ce7f2", 25),
        (f"https://www.boardsesh.com/kilter/1/10/1,20/40/view/{UUID}", 40),
    ],
)
def test_links_name_a_climb(text, angle):
    assert read_link(text) == ClimbLink(UUID, angle)


def test_a_link_without_a_climb_is_refused():
    with pytest.raises(UserError, match="does not name a climb"):
        read_link(f"https://kilterboardapp.com/climbs/{UUID[:-1]}")


def test_links_out_carry_the_clubs_wall():
    wall = read_wall(KILTER, "8 x 12", "bolt ons")
    editor = parse_qs(urlparse(editor_link(BRAJ_CLIMB, wall, 40, "a&b=c")).query)
    assert (editor["sizeId"], editor["setIds"], editor["forkName"]) == (["8"], ["1"], ["a&b=c"])
    assert bluetooth_link(BRAJ_CLIMB, KILTER.default_wall).endswith(
        f"?route={BRAJ}&board=kilter&layout_id=1&size_id=10&set_ids=1,20"
    )
