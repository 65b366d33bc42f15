"""The one climb type that passes between packages."""

from collections.abc import Iterable
from dataclasses import dataclass

from boards.board import Board, Role
from boards.errors import UserError


@dataclass(frozen=True, slots=True)
class Climb:
    """Lit holds as (id, role), by ascending id. A climb without roles is all hand holds."""

    board: Board
    holds: tuple[tuple[int, Role], ...]

    @classmethod
    def of(cls, board: Board, holds: Iterable[tuple[int, Role]]) -> Climb:
        """Builds a climb from holds in any order, refusing what the board cannot show."""
        ordered = tuple(sorted(holds))
        if not ordered:
            raise UserError("The climb has no holds.")
        previous = None
        for hold_id, role in ordered:
            if hold_id not in board.index:
                raise UserError(f"{board.title} has no hold {_name(board, hold_id)}.")
            if hold_id == previous:
                raise UserError(f"Hold {board.hold_name(hold_id)} is listed twice; list it once.")
            if role not in board.role_codes:
                raise UserError(f"{board.title} has no {role.label} holds.")
            previous = hold_id
        return cls(board, ordered)

    @property
    def frames(self) -> str:
        codes = self.board.role_codes
        return "".join([f"p{hold_id}r{codes[role][0]}" for hold_id, role in self.holds])

    @property
    def hold_ids(self) -> tuple[int, ...]:
        return tuple(hold_id for hold_id, _ in self.holds)

    @property
    def has_roles(self) -> bool:
        return any(role is not Role.HAND for _, role in self.holds)

    def with_role(self, wanted: Role) -> list[int]:
        return [hold_id for hold_id, role in self.holds if role is wanted]

    def mirror(self) -> Climb:
        board = self.board
        if not board.mirrored:
            raise UserError(f"{board.title} is not a mirrored board.")
        twins = ((board.hold(hold_id).mirror_id or hold_id, role) for hold_id, role in self.holds)
        return Climb(board, tuple(sorted(twins)))


def _name(board: Board, hold_id: int) -> str:
    on_grid = board.grid and 0 < hold_id <= board.grid.columns * board.grid.rows
    return board.hold_name(hold_id) if on_grid else f"p{hold_id}"
