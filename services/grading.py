"""Grades climbs, and says what an answer holds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from boards.batch import ClimbBatch, Floats
from boards.board import Board
from boards.geometry import moves
from boards.grades import Grade, Scale, both_scales, font, v_grade
from boards.listing import USUAL_FOOT_RULE, Stats
from boards.oddities import oddities
from boards.styles import measure
from inference.models import Models
from services.reading import Subject

NOTABLE_GAP = 1.0  # steps between the model and the community


@dataclass(frozen=True)
class Origin:
    """How a generated climb was made."""

    name: str
    model: str
    version: str
    asked: Grade
    recipe: str


@dataclass(slots=True)
class Answer:
    subject: Subject
    difficulty: float
    smooth: float
    low: float
    high: float
    chances: Floats  # by grade step
    style: str
    warnings: list[str]
    widening: float  # of the interval, for the warnings
    grader_version: str
    origin: Origin | None = None

    @property
    def board(self) -> Board:
        return self.subject.climb.board

    @property
    def name(self) -> str:
        named = self.origin or self.subject.listing
        return named.name if named else ""

    @property
    def community(self) -> Stats | None:
        listing = self.subject.listing
        return listing.at(self.subject.angle) if listing else None

    @property
    def verdict(self) -> str | None:
        """How the listed grade compares with the model's."""
        if not (stats := self.community):
            return None
        gap = self.smooth - stats.difficulty
        return "fair" if abs(gap) < NOTABLE_GAP else "sandbag" if gap > 0 else "soft touch"

    @property
    def rule(self) -> str:
        listing = self.subject.listing
        if listing and listing.rule:
            return listing.rule
        return "" if self.board.has_feet else USUAL_FOOT_RULE

    def facts(self, scale: Scale, escape: Callable[[str], str]) -> list[str]:
        """Lines to show under the grade. `escape` makes other people's text safe to show."""
        lines, listing = [], self.subject.listing
        if origin := self.origin:
            lines.append(
                f"Unclimbed: new from the {origin.model.upper()}, "
                f"asked for {origin.asked.label(self.board)}"
            )
        if listing and listing.setter:
            lines.append(f"Set by {escape(listing.setter)}")
        if stats := self.community:
            listed = both_scales(stats.difficulty, self.board, scale)
            lines.append(f"Community: {listed} from {stats.ascents:,} ascents ({self.verdict})")
        return [
            *lines,
            f"Style: {self.style}",
            *([f"Rule: {escape(self.rule)}"] if self.rule else []),
        ]

    def as_json(self) -> dict[str, object]:
        subject, board = self.subject, self.board
        fields: dict[str, object] = {
            "board": board.name,
            "angle": subject.angle,
            "frames": subject.climb.frames,
            "difficulty": self.difficulty,
            "font": font(self.difficulty, board),
            "v": v_grade(self.difficulty),
            "low": self.low,
            "high": self.high,
            "style": self.style,
        }
        optional = (self.name, self.rule, " ".join(self.warnings), " ".join(subject.notes))
        fields |= {
            k: v for k, v in zip(("name", "rule", "warning", "note"), optional, strict=True) if v
        }
        if origin := self.origin:
            fields |= {
                "model": origin.model,
                "requested": origin.asked.label(board),
                "unclimbed": True,
            }
        if subject.listing:
            fields |= {"uuid": subject.listing.uuid, "setter": subject.listing.setter}
        if stats := self.community:
            fields |= {"community_difficulty": stats.difficulty, "ascents": stats.ascents}
            fields["verdict"] = self.verdict
        return fields


def grade(models: Models, subject: Subject) -> Answer:
    return grade_all(models, [subject])[0]


def grade_all(models: Models, subjects: Sequence[Subject]) -> list[Answer]:
    # Very long climbs go apart from the others, which would be padded to their length.
    groups: dict[tuple[Board, int], list[int]] = defaultdict(list)
    for place, subject in enumerate(subjects):
        groups[subject.climb.board, (len(subject.climb.holds) // 24).bit_length()].append(place)
    answers: dict[int, Answer] = {}
    for (board, _), places in groups.items():
        answers |= zip(
            places, _grade_group(models, board, [subjects[p] for p in places]), strict=True
        )
    return [answers[place] for place in range(len(subjects))]


def _grade_group(models: Models, board: Board, subjects: list[Subject]) -> list[Answer]:
    norms = models.facts(board).norms
    batch = ClimbBatch.of(board, [subject.climb for subject in subjects])
    angles = np.array([subject.angle for subject in subjects])
    climb_moves = moves(batch)
    odd = oddities(batch, climb_moves, angles, norms)
    found = models.grader.estimate(batch, angles, odd.widening)
    figures = np.stack([found.difficulty, found.smooth, found.low, found.high], 1, dtype=float)
    styles = norms.style_tags(measure(batch, climb_moves))
    version = models.grader.network.version
    return [
        Answer(subject, difficulty, smooth, low, high, chances, style, warnings, widening, version)
        for subject, (difficulty, smooth, low, high), chances, style, warnings, widening in zip(
            subjects,
            figures.round(3).tolist(),
            found.probabilities,
            styles,
            odd.warnings,
            odd.widening.tolist(),
            strict=True,
        )
    ]
