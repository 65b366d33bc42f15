"""Reads frame strings: `p<hold>r<role>`, and the Kilter app's `h<hole>p<role>`."""

import re
from collections.abc import Sequence

from boards.board import Board, Role
from boards.climb import Climb
from boards.errors import UserError, WhichBoardError, quoted

_PLACEMENT = re.compile(r"p(\d{1,9})r(\d{1,9})")
_HOLE = re.compile(r"h(\d{1,9})p(\d{1,9})(?:s\d{1,9})?(?:e\d{1,9})?")
_SEPARATORS = re.compile(r"[\s;|/.+_-]+")
_START = re.compile(r"p\d+\s*r|h\d+\s*p\d+(?:\s*[hse]\d|$)|p\d{3}|h\d{3}")
_ROUTE = "That is a route or circuit of several frames, and Cruxbot only knows boulders."


def looks_like_frames(text: str) -> bool:
    return bool(_START.match(text.lower()))


def read_frames(text: str, boards: Sequence[Board], preferred: Sequence[Board] = ()) -> Climb:
    """Reads the climb on whichever of `boards` has its holds; `preferred` settles a tie."""
    pairs, by_hole = _pairs(text.lower())
    if len(boards) == 1:
        return _on_board(boards[0], pairs, by_hole)
    numbers, codes = ({pair[side] for pair in pairs} for side in (0, 1))
    fitting = [
        board
        for board in boards
        if board.roles_by_code.keys() >= codes and _known(board, by_hole).keys() >= numbers
    ]
    if not fitting:
        misfits = {board: _misfits(board, pairs, by_hole) for board in boards}
        closest = min((*preferred, *boards), key=misfits.__getitem__)
        if misfits[closest] >= len(pairs):
            raise UserError("Those holds are not on any board that Cruxbot knows.")
        fitting = [closest]  # reading it there names the hold or role that is wrong
    return _on_board(choose_board(fitting, preferred), pairs, by_hole)


def choose_board(fitting: Sequence[Board], preferred: Sequence[Board]) -> Board:
    choices = [board for board in fitting if board in preferred] or fitting
    if len(choices) > 1:
        names = ", ".join(board.name for board in choices)
        raise WhichBoardError(f"Those holds are on several boards, so name the board: {names}.")
    return choices[0]


def _pairs(text: str) -> tuple[list[tuple[int, int]], bool]:
    by_hole = text.startswith("h")
    pattern = _HOLE if by_hole else _PLACEMENT
    if pattern.sub("", text):
        text = _tidy(text, pattern)
    return [(int(number), int(code)) for number, code in pattern.findall(text)], by_hole


def _tidy(text: str, pattern: re.Pattern[str]) -> str:
    text = _SEPARATORS.sub("", text)
    frames = [frame for frame in text.split(",") if frame]
    # A comma after every hold is a typed list; commas between groups of holds make a route.
    grouped = len(frames) > 1 and any(len(pattern.findall(frame)) > 1 for frame in frames)
    if grouped or re.search(r'[\d,"]x\d|,"', text):
        raise UserError(_ROUTE)
    text = "".join(frames)
    if rest := pattern.sub(" ", text).split():
        raise UserError(
            f"The frame string is cut off or mistyped at {quoted(rest[0])}; "
            "each hold is written like p1086r15."
        )
    return text


def _known(board: Board, by_hole: bool) -> dict[int, int]:
    return board.ids_by_hole if by_hole else board.index


def _misfits(board: Board, pairs: list[tuple[int, int]], by_hole: bool) -> int:
    known = _known(board, by_hole)
    return sum(number not in known or code not in board.roles_by_code for number, code in pairs)


def _on_board(board: Board, pairs: list[tuple[int, int]], by_hole: bool) -> Climb:
    holds: list[tuple[int, Role]] = []
    roles = board.roles_by_code
    for number, code in pairs:
        if by_hole and number not in board.ids_by_hole:
            raise UserError(f"{board.title} has no hold in hole h{number}.")
        hold_id = board.ids_by_hole[number] if by_hole else number
        if code not in roles and hold_id in board.index:
            usual = ", ".join(f"{codes[0]} {r.label}" for r, codes in board.role_codes.items())
            raise UserError(
                f"Hold {board.hold_name(hold_id)} has role {code}, which is cut off or not one "
                f"of {board.title}'s: {usual}."
            )
        holds.append((hold_id, roles.get(code, Role.HAND)))
    return Climb.of(board, holds)
