"""Reads problems as the MoonBoard website returns them, in either spelling of its keys."""

import json
import re
from collections.abc import Sequence
from typing import Any

from boards.board import Board
from boards.climb import Climb
from boards.coordinates import read_coordinates
from boards.errors import UserError, quoted
from boards.registry import all_boards

Problem = dict[str, Any]


def looks_like_json(text: str) -> bool:
    return bool(re.search(r'"moves"\s*:', text, re.IGNORECASE))


def read_problems(content: str | bytes) -> list[Problem]:
    """The problems, with every key in lower case."""
    try:
        found = json.loads(
            content, object_pairs_hook=lambda pairs: {k.lower(): v for k, v in pairs}
        )
    except (ValueError, RecursionError) as error:
        raise UserError(f"The MoonBoard JSON is cut off or broken: {error}.") from error
    if isinstance(found, dict):
        found = [found] if "moves" in found else found.get("data", list(found.values()))
    if not isinstance(found, list) or not all(isinstance(problem, dict) for problem in found):
        raise UserError("The JSON has no list of MoonBoard problems under Data.")
    return found


def problem_climb(
    problem: Problem, boards: Sequence[Board], preferred: Sequence[Board] = ()
) -> Climb:
    try:
        marks = [
            ("s" if move.get("isstart") else "e" if move.get("isend") else "p")
            + f"~{move['description']}~"
            for move in problem["moves"]
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise UserError("The problem has no list of Moves, each with a Description.") from error
    setup = field(problem, "holdsetup", "id") or field(problem, "holdsetup", "apiid")
    if setup:
        named = [board for board in all_boards() if board.grid and board.grid.setup_id == setup]
        if not named:
            raise UserError(
                f"Its hold setup {quoted(str(setup))} is not a board that Cruxbot knows."
            )
        if named[0] not in boards:
            raise UserError(f"The problem is for {named[0].title}, not {boards[0].title}.")
        boards = named
    return read_coordinates("|".join(marks), boards, preferred)[0]


def problem_angle(problem: Problem) -> str | None:
    match = re.search(
        r"\d{1,3}", str(field(problem, "moonboardconfiguration", "description") or "")
    )
    return match[0] if match else None


def field(problem: Problem, group: str, name: str) -> Any:
    inner = problem.get(group)
    return inner.get(name) if isinstance(inner, dict) else None
