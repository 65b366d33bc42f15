"""A request for a new climb, and the checks that refuse an impossible one before any sampling."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boards.batch import Mask
from boards.board import Board, Role, Wall
from boards.climb import Climb
from boards.errors import UserError
from boards.grades import Grade
from boards.norms import Norms
from boards.rules import MOST_ENDS, MOST_FEET, MOST_HANDS, allowed_holds
from boards.styles import Style

MOST_BY_ROLE = (MOST_ENDS, MOST_HANDS, MOST_ENDS, MOST_FEET)
FEWEST_HOLDS = 3


@dataclass(frozen=True)
class SetRequest:
    board: Board
    wall: Wall
    angle: int
    grade: Grade
    pinned: tuple[tuple[int, Role], ...] = ()
    avoided: frozenset[int] = frozenset()
    hold_count: int | None = None
    styles: frozenset[Style] = frozenset()
    remix_of: Climb | None = None
    between: tuple[Climb, ...] = ()

    @cached_property
    def allowed(self) -> Mask:
        """(roles, holds), which already keeps finishes above any pinned start and vice versa."""
        allowed = allowed_holds(self.board, self.wall).copy()
        allowed[:, [self.board.index[hold_id] for hold_id in self.avoided]] = False
        heights = self.board.positions[:, 1]
        for hold_id, role in self.pinned:
            if role is Role.START:
                allowed[Role.FINISH] &= heights > heights[self.board.index[hold_id]]
            elif role is Role.FINISH:
                allowed[Role.START] &= heights < heights[self.board.index[hold_id]]
        return allowed

    @cached_property
    def fewest_by_role(self) -> list[int]:
        counts = Counter(role for _, role in self.pinned)
        return [max(counts[role], int(role in (Role.START, Role.FINISH))) for role in Role]

    @cached_property
    def most_by_role(self) -> list[int]:
        return [int(most) for most in np.minimum(MOST_BY_ROLE, self.allowed.sum(1))]

    def check(self, norms: Norms) -> None:
        norms.check_grade(self.grade, self.board)
        self._check_pins()
        self._check_counts()
        self._check_styles(norms)

    def _check_pins(self) -> None:
        board = self.board
        for hold_id, role in self.pinned:
            name, place = board.hold_name(hold_id), board.index[hold_id]
            if not self.wall.has(board.hold(hold_id)):
                raise UserError(
                    f"Hold {name} is not on the {self.wall.name} wall with its hold sets."
                )
            if hold_id in self.avoided:
                raise UserError(f"Hold {name} is both asked for and to be avoided.")
            if board.grid and not allowed_holds(board, self.wall)[role, place]:
                raise UserError(
                    f"Hold {name} cannot be a {role.label}: starts are on row "
                    f"{board.grid.highest_start_row} or lower, and finishes on the top row."
                )
        for hold_id, role in self.pinned:
            if not self.allowed[role, board.index[hold_id]]:
                raise UserError("Every finish must be higher than every start.")

    def _check_counts(self) -> None:
        for role, fewest, most in zip(Role, self.fewest_by_role, self.most_by_role, strict=True):
            if fewest > MOST_BY_ROLE[role]:
                raise UserError(
                    f"A new climb has at most {MOST_BY_ROLE[role]} {role.label} holds, "
                    f"and {fewest} were asked for."
                )
            if fewest > most:
                raise UserError(f"No hold that is left on this wall can be the {role.label}.")
        fewest, most = max(sum(self.fewest_by_role), FEWEST_HOLDS), sum(self.most_by_role)
        if self.hold_count is not None and not fewest <= self.hold_count <= most:
            raise UserError(
                f"This climb can have from {fewest} to {most} holds, not {self.hold_count}."
            )

    def _check_styles(self, norms: Norms) -> None:
        seen: dict[int, Style] = {}
        for style in sorted(self.styles, key=lambda style: style.name):
            if not norms.can_measure(style.measure):
                raise UserError(
                    f"{self.board.title} has no data from which to set the style {style.label}."
                )
            if (other := seen.setdefault(style.measure, style)) is not style:
                raise UserError(f"The styles {other.label} and {style.label} are opposites.")
