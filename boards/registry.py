"""Loads the boards from their geometry files, and finds one by name."""

import json
import re
from functools import cache
from pathlib import Path

from boards.board import Board, Grid, Hold, Role, Wall
from boards.errors import UserError, quoted

GEOMETRY_FOLDER = Path(__file__).parent / "data"


@cache
def all_boards() -> tuple[Board, ...]:
    return tuple(_load(path) for path in sorted(GEOMETRY_FOLDER.glob("*.json")))


def find_board(text: str) -> Board:
    """Accepts a board's name, title or alias in any case, with any separators."""
    board = _boards_by_spelling().get(_spelling(text))
    if board is None:
        names = ", ".join(board.name for board in all_boards())
        raise UserError(f"There is no board called {quoted(text)}; choose one of {names}.")
    return board


@cache
def _boards_by_spelling() -> dict[str, Board]:
    return {
        _spelling(name): board
        for board in all_boards()
        for name in (board.name, board.title, *board.aliases)
    }


def _spelling(text: str) -> str:
    return re.sub(r"[\W_]|board", "", text.casefold())


def _load(path: Path) -> Board:
    raw = json.loads(path.read_text(encoding="utf-8"))
    walls = {
        wall["id"]: Wall(wall["id"], wall["name"], tuple(wall["edges"]), tuple(wall["sets"]))
        for wall in raw["walls"]
    }
    holds = (Hold(**dict(zip(raw["hold_fields"], row, strict=True))) for row in raw["holds"])
    return Board(
        name=path.stem,
        title=raw["title"],
        aliases=tuple(raw["aliases"]),
        maker=raw["maker"],
        layout_id=raw["layout_id"],
        angles=tuple(raw["angles"]),
        role_codes={Role[role.upper()]: tuple(codes) for role, codes in raw["role_codes"].items()},
        colours={Role[role.upper()]: colour for role, colour in raw["colours"].items()},
        sets={int(set_id): name for set_id, name in raw["sets"].items()},
        walls=tuple(walls.values()),
        default_wall=walls[raw["default_wall"]],
        grid=Grid(**raw["grid"]) if "grid" in raw else None,
        holds=tuple(sorted(holds, key=lambda hold: hold.id)),
    )
