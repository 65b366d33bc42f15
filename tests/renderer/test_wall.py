import pytest
from PIL import ImageColor

from boards.board import Role
from boards.layout import layout
from boards.registry import all_boards
from renderer.shapes import marker_sprite
from renderer.wall import Caption, draw_climb
from tests.support import BRAJ_CLIMB, KILTER


def test_lit_holds_have_the_boards_colours():
    wall = KILTER.default_wall
    image = draw_climb(BRAJ_CLIMB, wall, 40, Caption("7a+")).convert("RGB")
    for hold_id, role in BRAJ_CLIMB.holds:
        x, y = layout(KILTER, wall.edges).centres[KILTER.index[hold_id]]
        assert image.getpixel((int(x), int(y))) == pytest.approx(
            ImageColor.getrgb(KILTER.colours[role]), abs=8
        )


def test_roles_differ_in_shape_alone():
    assert len({marker_sprite(role, 16, "#ffffff").mask.tobytes() for role in Role}) == len(Role)


@pytest.mark.parametrize("board", all_boards())
def test_every_hold_of_every_wall_is_inside_the_panel(board):
    for wall in (*board.walls, board.whole_wall):
        places = layout(board, wall.edges)
        centres = places.centres[[wall.has(hold) for hold in board.holds]]
        assert (centres.min(0) > places.panel[:2]).all() and (
            centres.max(0) < places.panel[2:]
        ).all()
