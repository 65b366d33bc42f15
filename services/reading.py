"""Finds the climb that someone means: by holds, name, link or picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from boards.board import Board, Wall
from boards.climb import Climb
from boards.errors import UserError, quoted
from boards.frames import choose_board
from boards.links import read_link
from boards.listing import Listing
from boards.notation import holds_in_prose, read_holds, unwrap
from boards.registry import all_boards, find_board
from db.catalogue import Catalogue
from services.engine import Engine
from services.profiles import Profile
from sources import moon_json
from sources.images import check_image_size, read_image

NO_CATALOGUE = "the operator must run `cruxbot sync` or `cruxbot import` first"


@dataclass(slots=True)
class Subject:
    """A climb at an angle on a wall, ready to be graded."""

    climb: Climb
    angle: int
    preferred_wall: Wall | None = None
    notes: list[str] = field(default_factory=list)
    listing: Listing | None = None

    @property
    def wall(self) -> Wall:
        return self.climb.board.wall_for(self.climb.hold_ids, self.preferred_wall)

    def mirror(self) -> Subject:
        of = (
            f"“{self.listing.name}” by {self.listing.setter or 'an unknown setter'}"
            if self.listing
            else "the climb"
        )
        return Subject(
            self.climb.mirror(),
            self.angle,
            self.preferred_wall,
            [*self.notes, f"This is the mirror image of {of}."],
        )


@dataclass(slots=True)
class _Found:
    climb: Climb
    notes: list[str] = field(default_factory=list)
    listing: Listing | None = None
    angle: str | int | None = None


def read_subject(
    engine: Engine, text: str, board: str | None, angle: str | int | None, profile: Profile
) -> Subject:
    boards = [find_board(board)] if board else all_boards()
    return _subject(engine, _find(engine, text, boards, profile), angle, profile)


def read_message(engine: Engine, text: str, profile: Profile) -> Subject:
    """A chat message, in which the climb may stand among other words."""
    try:
        return read_subject(engine, text, None, None, profile)
    except UserError:
        if (holds := holds_in_prose(text)) is None:
            raise
        subject = read_subject(engine, holds, None, None, profile)
    subject.notes.append("Only the holds were taken from the message; check that all are there.")
    return subject


def see_subject(
    engine: Engine, image: bytes, board: str | None, angle: str | int | None, profile: Profile
) -> Subject:
    seen, named = read_image(image), find_board(board) if board else None
    if seen.board and named and seen.board is not named:
        raise UserError(f"The image shows the {seen.board.title}, not the {named.title}.")
    if not (found := seen.board or named):
        fitting = [each for each in all_boards() if each.grid and each.grid.rows == seen.rows]
        found = choose_board(fitting, profile.boards)
    elif not seen.board and not (found.grid and found.grid.rows == seen.rows):
        raise UserError(f"The image shows a MoonBoard of {seen.rows} rows, not the {found.title}.")
    notes = ["Read from the image; check that the holds are right."]
    subject = _subject(
        engine, _Found(Climb.of(found, seen.holds), notes, None, seen.angle), angle, profile
    )
    return replace(subject, preferred_wall=subject.preferred_wall or seen.wall)


def image_bytes(path: Path) -> bytes:
    check_image_size(path.stat().st_size)
    return path.read_bytes()


def listing_of(engine: Engine, climb: Climb) -> Listing | None:
    """The catalogued climb with these holds and, if they are given, these roles."""
    catalogue = engine.catalogues.get(climb.board)
    same_holds = catalogue.by_holds(climb) if catalogue is not None else []
    return next((each for each in same_holds if each.climb == climb or not climb.has_roles), None)


def suggest(engine: Engine, text: str, boards: Sequence[Board], limit: int) -> list[Listing]:
    """Names for autocomplete, most climbed first. Typos are tried only if nothing else fits."""
    catalogues = _catalogues(engine, boards)
    for typos in (False, True):
        if found := [each for c in catalogues for each in c.suggest(text, limit, typos)]:
            exact = [each for c in catalogues for each in c.named(text, 5)] if text else []
            ranked = [*_most_climbed(exact)[:5], *_most_climbed(found)]
            return list({each.uuid: each for each in ranked}.values())[:limit]
    return []


def _subject(engine: Engine, found: _Found, angle: str | int | None, profile: Profile) -> Subject:
    climb, notes = found.climb, found.notes
    listing = found.listing or listing_of(engine, climb)
    wanted = found.angle if angle is None or angle == "" else angle
    chosen = profile.angle(climb.board, wanted, notes, listing.usual_angle if listing else None)
    home = profile.home(climb.board)
    if home and not all(home.wall.has(climb.board.hold(each)) for each in climb.hold_ids):
        notes.append(f"Some of its holds are not on your {home.wall.name} wall.")
    return Subject(climb, chosen, home.wall if home else None, notes, listing)


def _find(engine: Engine, pasted: str, boards: Sequence[Board], profile: Profile) -> _Found:
    if '"' in pasted and moon_json.looks_like_json(pasted):
        problems = moon_json.read_problems(pasted.strip().strip("`.'").removeprefix("json"))
        if len(problems) != 1:
            raise UserError(f"The JSON has {len(problems)} problems; paste one at a time.")
        climb = moon_json.problem_climb(problems[0], boards, profile.boards)
        return _Found(climb, angle=moon_json.problem_angle(problems[0]))
    text = unwrap(pasted)
    if link := read_link(text):
        return _by_link(engine, link.uuid, link.angle, boards)
    try:
        holds = read_holds(text, boards, profile.boards)
    except UserError:
        if not any(catalogue.named(text, 1) for catalogue in _catalogues(engine, boards)):
            raise
        holds = None  # a name that only looks like holds, such as B52
    if holds and (
        len(holds[0].holds) > 1 or not any(c.named(text, 1) for c in _catalogues(engine, boards))
    ):
        return _Found(*holds)
    return _by_name(engine, text, boards, profile)


def _by_link(engine: Engine, uuid: str, angle: int | None, boards: Sequence[Board]) -> _Found:
    if not engine.catalogues:
        raise UserError(f"Links need a catalogue of real climbs; {NO_CATALOGUE}.")
    found = [each for catalogue in engine.catalogues.values() for each in catalogue.by_uuid(uuid)]
    for listing in found:
        if listing.climb.board in boards:
            return _Found(listing.climb, [], listing, angle)
    if found:
        raise UserError(
            f"That climb is on the {found[0].climb.board.title}, not the {boards[0].title}."
        )
    raise UserError(
        "That climb is not in the catalogue; if it is new, or on another board, the operator "
        "must run `cruxbot sync` for that board."
    )


def _by_name(engine: Engine, name: str, boards: Sequence[Board], profile: Profile) -> _Found:
    if not (catalogues := _catalogues(engine, boards)):
        raise UserError(
            f"{quoted(name)} is not a frame string or coordinates, and names need a catalogue of "
            f"real climbs; {NO_CATALOGUE}."
        )
    exact = _most_climbed([each for catalogue in catalogues for each in catalogue.named(name)])
    exact = [each for each in exact if each.climb.board in profile.boards] or exact
    if exact:
        notes = [f"{len(exact)} climbs have this name; this is the most climbed."][: len(exact) - 1]
        return _Found(exact[0].climb, notes, exact[0])
    similar = suggest(engine, name, boards, 4)
    if len(similar) == 1:
        notes = [f"No climb is called {quoted(name)}; this is the only one like it."]
        return _Found(similar[0].climb, notes, similar[0])
    names = " or ".join(dict.fromkeys(quoted(each.name) for each in similar))
    raise UserError(
        f"No climb is called {quoted(name)}" + (f"; did you mean {names}?" if names else ".")
    )


def _catalogues(engine: Engine, boards: Sequence[Board]) -> list[Catalogue]:
    return [catalogue for board, catalogue in engine.catalogues.items() if board in boards]


def _most_climbed(listings: list[Listing]) -> list[Listing]:
    return sorted(listings, key=lambda listing: -listing.ascents)
