"""Does the work that only the first request would otherwise wait for."""

from contextlib import suppress

from boards.errors import UserError
from boards.grades import Scale
from boards.registry import all_boards
from services.engine import Engine
from services.pictures import climb_picture
from services.profiles import Profile
from services.setting import Seeds, SetOptions, make, read_order


def warm_up(engine: Engine) -> None:
    """Draws each board's usual wall and embeds its holds. The climbs are thrown away."""
    for board in all_boards():
        with suppress(UserError):  # an operator's weights may leave boards out
            order = read_order(engine, SetOptions(board.name), Profile())
            climb_picture(make(engine, order, Seeds()), Scale.FONT).encode()
