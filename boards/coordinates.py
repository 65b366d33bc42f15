"""Reads and writes MoonBoard coordinates, in every notation that people paste."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from boards.board import COLUMN_LETTERS, Board, Grid, Role
from boards.climb import Climb
from boards.errors import UserError, quoted
from boards.frames import choose_board
from boards.rules import MOST_ENDS

_CELL = r"([a-z]) ?(\d{1,3})(?!\d)"
_LABELS = {
    Role.START: "starting|starts?|begin",
    Role.HAND: "hands?|holds?|moves?|middle|mid|intermediates?|via|then|feet|foot",
    Role.FINISH: "finishing|finish(?:es)?|ends?|tops?",
}
_LABEL = "|".join(f"(?P<{role.name}>{words})" for role, words in _LABELS.items())
_TOKEN = re.compile(
    rf"(?P<after>[(\[] *)?(?:{_LABEL})(?: holds?)?(?![a-z])(?P<closed> *[)\]])?"
    rf"|(?P<cell>{_CELL})|(?P<stop>[;|\n…]|\.\.\.)|\b(?:and|to)\b|(?P<junk>\w+)"
)
_APP_HOLD = re.compile(rf"([a-z]) *~ *{_CELL} *~?")
_LED_HOLD = re.compile(r"([a-z])(\d{1,3})")
_LED_LIST = re.compile(r"(?=.*[sp]\d)(?:[sep]\d+\W*)+")
_ROLE_LETTERS = {"s": Role.START, "e": Role.FINISH} | dict.fromkeys("lrmpf", Role.HAND)
Cell = tuple[int, int]  # column from 0, row from 1


@dataclass
class _Marks:
    cells: list[tuple[Cell, Role]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def looks_like_coordinates(text: str) -> bool:
    text = text.lower()
    if _APP_HOLD.match(text) or re.match(r"l *#", text):
        return True
    kinds = [match.lastgroup for match in _TOKEN.finditer(text)]
    return kinds.count("cell") > kinds.count("junk")


def read_coordinates(
    text: str, boards: Sequence[Board], preferred: Sequence[Board] = ()
) -> tuple[Climb, list[str]]:
    """The climb, and notes on anything that had to be interpreted."""
    readings, errors = {}, []
    for board in sorted(boards, key=lambda board: board not in preferred):
        if board.grid:
            try:
                marks = _marks(text.lower(), board.grid)
                readings[board] = _climb(board, board.grid, marks), marks.notes
            except UserError as error:
                errors.append(error)
    if readings:
        return readings[choose_board(list(readings), preferred)]
    if errors:
        raise errors[0]
    raise UserError(f"{boards[0].title} has no coordinates; give a frame string, name or link.")


def write_coordinates(climb: Climb) -> str:
    """By role and from the bottom up, in a form that `read_coordinates` reads back."""
    names = {role: " ".join(map(climb.board.hold_name, climb.with_role(role))) for role in Role}
    if not climb.has_roles:
        return names[Role.HAND]
    labels = {Role.START: "start", Role.HAND: "hands", Role.FINISH: "finish"}
    return "\n".join(f"{label}: {names[role]}" for role, label in labels.items() if names[role])


def _climb(board: Board, grid: Grid, marks: _Marks) -> Climb:
    for (column, row), _ in marks.cells:
        if not (column < grid.columns and 1 <= row <= grid.rows):
            last = grid.name(grid.columns * grid.rows)
            raise UserError(
                f"{_name((column, row))} is not on {board.title}, which runs from A1 to {last}."
            )
    return Climb.of(board, ((grid.hold_id(*cell), role) for cell, role in marks.cells))


def _marks(text: str, grid: Grid) -> _Marks:
    if "~" in text:
        holds = _APP_HOLD.findall(_without_junk(text, _APP_HOLD))
        return _lettered([(letter, _cell(column, row)) for letter, column, row in holds])
    if re.match(r"l *#", text) or _LED_LIST.fullmatch(text):
        if text.count("#") == 1:
            raise UserError("The LED string is cut off: it must end with #.")
        holds = _LED_HOLD.findall(_without_junk(re.sub(r"^l *#", "", text), _LED_HOLD))
        return _lettered([(letter, _led_cell(int(number), grid)) for letter, number in holds])
    return _typed(text, grid)


def _without_junk(text: str, hold: re.Pattern[str]) -> str:
    if junk := re.search(r"\w\S*", hold.sub(" ", text)):
        raise UserError(f"The climb is cut off or mistyped at {quoted(junk[0])}.")
    return text


def _lettered(holds: list[tuple[str, Cell]]) -> _Marks:
    marks = _Marks()
    for letter, cell in holds:
        if letter not in _ROLE_LETTERS:
            raise UserError(f"{quoted(letter)} before {_name(cell)} is not a role.")
        marks.cells.append((cell, _ROLE_LETTERS[letter]))
    if feet := [_name(cell) for letter, cell in holds if letter == "f"]:
        marks.notes.append(f"MoonBoard has no foot role, so {' '.join(feet)} counts as a lit hold.")
    return marks


def _led_cell(number: int, grid: Grid) -> Cell:
    """The strip runs up column A, down column B, and so on."""
    column, along = divmod(number, grid.rows)
    if column >= grid.columns:
        raise UserError(f"LED {number} is past the last one, {grid.columns * grid.rows - 1}.")
    return column, grid.rows - along if column % 2 else along + 1


def _typed(text: str, grid: Grid) -> _Marks:
    groups: list[tuple[Role | None, list[Cell]]] = [(None, [])]
    for token in _TOKEN.finditer(text):
        role = next((role for role in _LABELS if token[role.name]), None)
        label, cells = groups[-1]
        if token["junk"]:
            raise UserError(f"{quoted(token[0])} is not a hold; holds are written like A5 or K18.")
        if token["cell"]:
            cells.append(_cell(token["cell"][0], token["cell"][1:]))
        elif role is not None and token["after"] and token["closed"] and cells:
            groups += [(role, [cells.pop()]), (None, [])]
        elif role is not None or (token["stop"] and (cells or label is None)):
            groups.append((role, []))
    if any(label is not None for label, _ in groups):
        return _labelled(groups, grid)
    return _piped(text, [cells for _, cells in groups if cells], grid)


def _piped(text: str, groups: list[list[Cell]], grid: Grid) -> _Marks:
    parts = [
        [_cell(*cell) for cell in re.findall(_CELL, part)] for part in text.strip("| ").split("|")
    ]
    if len(parts) == 3:
        roles = (Role.START, Role.HAND, Role.FINISH)
        return _Marks(
            [(cell, role) for role, part in zip(roles, parts, strict=True) for cell in part]
        )
    if len(parts) > 1 and any(len(part) > 1 for part in parts):
        raise UserError("With | there must be three groups: starts|hands|finishes.")
    return _Marks([(cell, Role.HAND) for cells in groups for cell in cells])


def _labelled(groups: list[tuple[Role | None, list[Cell]]], grid: Grid) -> _Marks:
    marks = _Marks()
    has_hands = any(cells and label in (None, Role.HAND) for label, cells in groups)
    for label, cells in groups:
        if label in (Role.START, Role.FINISH) and not cells:
            raise UserError(
                f"No hold follows “{label.label}”; write it like start: A5 finish: K18."
            )
        roles = [Role.HAND if label is None else label] * len(cells)
        if label is Role.START and not has_hands and len(cells) > 1:
            starts = _leading_starts(cells, grid)
            roles[starts:] = [Role.HAND] * (len(cells) - starts)
            if starts < len(cells):
                names = " and ".join(map(_name, cells[:starts]))
                marks.notes.append(f"Took {names} for the start, and the holds after it for hands.")
        marks.cells += zip(cells, roles, strict=True)
    return marks


def _leading_starts(cells: list[Cell], grid: Grid) -> int:
    """How many holds after `start:` are starts, when the hands follow with no label."""
    low = [row <= grid.highest_start_row for _, row in cells]
    starts = [*low, False].index(False)
    if not 1 <= starts <= MOST_ENDS:
        raise UserError("It is not clear where the starts end; write hands: before the next holds.")
    return starts


def _cell(column: str, row: str) -> Cell:
    return COLUMN_LETTERS.index(column.upper()), int(row)


def _name(cell: Cell) -> str:
    return f"{COLUMN_LETTERS[cell[0]]}{cell[1]}"
