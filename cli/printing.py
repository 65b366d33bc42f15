"""Writes answers as text or JSON, and their pictures to files."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import click

from boards.coordinates import write_coordinates
from boards.errors import UserError
from boards.grades import Scale, both_scales, grade_range
from services import pictures
from services.batches import Outcome
from services.engine import Engine
from services.grading import Answer


@dataclass(frozen=True)
class Printer:
    as_json: bool
    image: Path | None = None
    animation: Path | None = None

    def __post_init__(self) -> None:
        for path, suffix in ((self.image, "png"), (self.animation, "gif")):
            if path:
                pictures.check_target(path, suffix)

    def finish(self, outcomes: Iterable[Outcome], engine: Engine | None = None) -> None:
        """Prints each outcome in its place. Any refusal makes the exit status non-zero."""
        drawn, refused = list[Answer](), False
        for line, outcome in outcomes:
            if isinstance(outcome, UserError):
                refused = True
                print(
                    json.dumps({"error": str(outcome)}) if self.as_json else f"Error: {outcome}\n"
                )
                print(f"Error: line {line}: {outcome}", file=sys.stderr)
                continue
            print(
                json.dumps(outcome.as_json())
                if self.as_json
                else _text(outcome) + "\n" * bool(line)
            )
            if len(drawn) <= pictures.MOST_ON_SHEET:
                drawn.append(outcome)
        if self.image and drawn:
            if len(drawn) > pictures.MOST_ON_SHEET:
                print(
                    f"The picture has the first {pictures.MOST_ON_SHEET} climbs.", file=sys.stderr
                )
            pictures.sheet_picture(drawn[: pictures.MOST_ON_SHEET], Scale.FONT).save(self.image)
        if self.animation and engine:
            pictures.making_picture(engine, drawn[0], Scale.FONT).save(self.animation)
        if refused:
            raise click.exceptions.Exit(1)

    def detail(self, engine: Engine, answer: Answer, name: str) -> None:
        picture = pictures.DETAILS[name](engine.models, answer, Scale.FONT)
        if self.image:
            picture.save(self.image)
        if self.as_json:
            print(json.dumps(answer.as_json() | {name: picture.figures}))
        else:
            print(f"{_text(answer)}\n{picture.text}")


def _text(answer: Answer) -> str:
    subject, board = answer.subject, answer.board
    likely = grade_range(answer.low, answer.high, board)
    lines = [
        f"{both_scales(answer.difficulty, board)} (likely {likely}) at {subject.angle}° "
        f"on the {board.title}",
        *answer.facts(Scale.FONT, str),
        subject.climb.frames,
    ]
    if answer.name:
        lines.insert(0, answer.name)
    if board.grid:
        lines.append(write_coordinates(subject.climb))
    lines += [f"Note: {note}" for note in subject.notes]
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in answer.warnings)])
