"""Answers the rows of a CSV file, each in its place."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from boards.errors import UserError
from boards.registry import find_board
from services.engine import Engine
from services.grading import Answer, grade_all
from services.profiles import Profile
from services.reading import Subject, read_subject
from services.setting import Seeds, SetOptions, make, read_order
from sources.tables import read_table

CHUNK = 4000
Outcome = tuple[int | None, Answer | UserError]  # with the line of the file, if any


def grade_rows(
    engine: Engine, path: Path, board: str | None, angle: str | None
) -> Iterator[Outcome]:
    """`angle` stands in for rows that have none."""
    if board:
        engine.models.facts(find_board(board))
    rows, profile = read_table(path, "frames", ["angle"]), Profile()
    while chunk := list(islice(rows, CHUNK)):
        read: list[Subject | UserError] = []
        for row in chunk:
            try:
                subject = read_subject(
                    engine, row.get("frames") or "", board, row.get("angle") or angle, profile
                )
                engine.models.facts(subject.climb.board)
                read.append(subject)
            except UserError as error:
                read.append(error)
        answers = iter(
            grade_all(engine.models, [each for each in read if isinstance(each, Subject)])
        )
        for row, each in zip(chunk, read, strict=True):
            yield row.line, each if isinstance(each, UserError) else next(answers)


def set_rows(
    engine: Engine, path: Path, options: SetOptions, count: int, seeds: Seeds
) -> Iterator[Outcome]:
    """The options' grade and angle stand in for rows that have none."""
    engine.models.facts(find_board(options.board or ""))
    for row in read_table(path, "grade", ["angle"]):
        for _ in range(count):
            try:
                grade, angle = row.get("grade") or options.grade, row.get("angle") or options.angle
                if not grade:
                    raise UserError("The row has no grade.")
                order = read_order(engine, replace(options, grade=grade, angle=angle), Profile())
                yield row.line, make(engine, order, seeds)
            except UserError as error:
                yield row.line, error
