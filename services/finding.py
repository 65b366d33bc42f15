"""Finds real climbs in the catalogue."""

from collections.abc import Callable
from dataclasses import dataclass

from boards.errors import UserError
from boards.grades import EASIEST, HARDEST, Grade, Scale, in_scale, read_grade_range
from boards.notation import read_some_holds
from db.catalogue import Catalogue, Search
from inference.models import Models
from services.engine import Engine
from services.grading import Answer, grade_all
from services.profiles import Profile
from services.reading import NO_CATALOGUE, Subject, read_subject


@dataclass(frozen=True)
class FindOptions:
    board: str | None = None
    grade: str | None = None
    angle: str | int | None = None
    size: str | None = None
    quality: float | None = None
    benchmark: bool = False
    using: str | None = None
    avoiding: str | None = None
    similar: str | None = None
    sandbags: bool = False


@dataclass(frozen=True)
class Query:
    catalogue: Catalogue
    search: Search
    notes: list[str]


def read_query(engine: Engine, options: FindOptions, profile: Profile) -> Query:
    notes: list[str] = []
    similar = None
    if options.similar:
        similar = read_subject(engine, options.similar, options.board, None, profile).climb
    board = similar.board if similar else profile.board(options.board, notes)
    if (catalogue := engine.catalogues.get(board)) is None:
        raise UserError(f"There is no catalogue of the {board.title}; {NO_CATALOGUE}.")
    grades = read_grade_range(options.grade) if options.grade else Grade(EASIEST, HARDEST)

    def ids(text: str | None) -> frozenset[int]:
        return (
            frozenset(hold_id for hold_id, _ in read_some_holds(text, board))
            if text
            else frozenset()
        )

    search = Search(
        profile.wall(board, options.size),
        profile.angle(board, options.angle, notes),
        grades.easiest,
        grades.hardest,
        options.quality or 0,
        options.benchmark,
        ids(options.using),
        ids(options.avoiding),
        similar,
        options.sandbags,
    )
    return Query(catalogue, search, notes)


def find(models: Models, query: Query, limit: int) -> list[Answer]:
    search = query.search
    listings = query.catalogue.find(search, limit)
    return grade_all(
        models, [Subject(each.climb, search.angle, search.wall, [], each) for each in listings]
    )


def summary(answer: Answer, scale: Scale, escape: Callable[[str], str]) -> str:
    """One line for a found climb. `escape` makes other people's text safe to show."""
    listing, stats, board = answer.subject.listing, answer.community, answer.board
    parts = [
        escape(answer.name or "Unnamed")
        + (f" by {escape(listing.setter)}" if listing and listing.setter else "")
    ]
    if stats:
        parts += [in_scale(stats.difficulty, board, scale), f"{stats.ascents:,} ascents"]
        parts += [f"{stats.quality:.1f} stars"] if stats.quality else []
        parts += ["benchmark"] if stats.benchmark else []
    return " · ".join([*parts, f"Cruxbot says {in_scale(answer.difficulty, board, scale)}"])
