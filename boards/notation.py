"""Text in, holds out: the one entrance to frame strings and coordinates."""

import re
import unicodedata
from collections.abc import Sequence

from boards.board import Board, Role
from boards.climb import Climb
from boards.coordinates import looks_like_coordinates, read_coordinates
from boards.errors import UserError, quoted
from boards.frames import looks_like_frames, read_frames
from boards.rules import MOST_ENDS

MAX_TEXT = 6000  # the longest option that Discord sends
_WRAPPING = " \t\r\n\"'`“”‘’„«»<>*_.,;:!{}"
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_HOLD = r"\b(?:[a-k]\d{1,2}\b|[ph]\d+[rp]\w*)"
_ROLE_WORD = r"\b(?:starts?|hands?|finish|end|top)\b"
_RUN = re.compile(
    rf"(?:(?:{_ROLE_WORD} ?:\s*)?{_HOLD}[\s,;|>-]*){{3,}}|\b[ph]\d+[rp]\w{{8,}}", re.IGNORECASE
)
_BARE_IDS = re.compile(r"(?:p?\d{1,9}(?!\d)[\s,;]*)+")


def unwrap(text: str) -> str:
    """Removes what pasting adds: quotes, backticks, a full stop, invisible characters."""
    if len(text) > MAX_TEXT:
        raise UserError(f"The climb is {len(text):,} characters long; the most is {MAX_TEXT:,}.")
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    if "```" in text:
        text = re.sub(r"```(?:[a-z]+\n)?", " ", text)
    if not (text := text.strip(_WRAPPING)):
        raise UserError("The climb is empty; give its name, link, frame string or coordinates.")
    return text


def read_holds(
    text: str, boards: Sequence[Board], preferred: Sequence[Board] = ()
) -> tuple[Climb, list[str]] | None:
    """The climb and notes on how it was read, or None if the unwrapped text is no list of holds."""
    if looks_like_frames(text):
        return read_frames(text, boards, preferred), []
    if looks_like_coordinates(text):
        return read_coordinates(text, boards, preferred)
    return None


def holds_in_prose(text: str) -> str | None:
    """The one run of holds in a message, if no hold stands outside it."""
    runs = _RUN.findall(text[:MAX_TEXT])
    rest = _RUN.sub(" ", text[:MAX_TEXT])
    return runs[0] if len(runs) == 1 and not re.search(_HOLD, rest, re.IGNORECASE) else None


def read_some_holds(text: str, board: Board) -> tuple[tuple[int, Role], ...]:
    """Part of a climb. Holds given without roles get the role that their place suggests."""
    text = unwrap(text)
    if _BARE_IDS.fullmatch(text.lower()):
        numbers = re.findall(r"\d+", text)
        return with_likely_roles(Climb.of(board, ((int(n), Role.HAND) for n in numbers))).holds
    if not (found := read_holds(text, [board])):
        example = "A5 K18" if board.grid else f"p{board.holds[0].id}"
        raise UserError(f"{quoted(text)} is not a list of holds, such as {example}.")
    climb = found[0]
    names_roles = looks_like_frames(text) or re.search(r"[~#]|[a-z]{3}", text.lower())
    return climb.holds if names_roles else with_likely_roles(climb).holds


def with_likely_roles(climb: Climb) -> Climb:
    """Without roles: the highest low hold starts, the top row finishes, footholds are feet."""
    if climb.has_roles:
        return climb
    board, ids = climb.board, climb.hold_ids
    roles = {hold_id: Role.FOOT if board.hold(hold_id).foothold else Role.HAND for hold_id in ids}
    if grid := board.grid:
        top = [hold_id for hold_id in ids if grid.row(hold_id) == grid.rows]
        roles |= dict.fromkeys(top[:MOST_ENDS], Role.FINISH)
        low = [hold_id for hold_id in ids if grid.row(hold_id) <= grid.highest_start_row]
        roles |= dict.fromkeys(low[-1:], Role.START)
    return Climb.of(board, roles.items())
