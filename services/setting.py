"""Sets new climbs from the options that people give."""

import json
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from zlib import crc32

import torch

from boards.board import Board
from boards.climb import Climb
from boards.errors import UserError
from boards.frames import read_frames
from boards.grades import Grade, both_scales, read_grade
from boards.notation import read_some_holds, with_likely_roles
from boards.options import write_sets
from boards.request import SetRequest
from boards.rules import fingerprint
from boards.styles import read_styles
from inference.sampling.draft import Sampling
from inference.setter import Manner, NewClimb, set_climb
from services.engine import Engine
from services.grading import Answer, Origin, grade
from services.names import name_for
from services.profiles import Profile
from services.reading import Subject

ADVENTUROUS_TEMPERATURE = 1.25
ADVENTUROUS_ESTEEM = 0.4
SEEDS = 2**63


@dataclass(frozen=True)
class SetOptions:
    """As typed. Posts store these as JSON, so a field may be added but never renamed."""

    board: str | None = None
    grade: str | None = None
    angle: str | int | None = None
    model: str | None = None
    size: str | None = None
    sets: str | None = None
    pinned: str | None = None
    avoided: str | None = None
    holds: int | None = None
    style: str | None = None
    adventurous: bool = False
    temperature: float | None = None
    top_p: float | None = None
    remix: str | None = None  # frames
    between: str | None = None  # two frame strings, with a space between them


@dataclass(frozen=True)
class Order:
    """Options that have been checked. `options` leaves nothing to a profile."""

    options: SetOptions
    request: SetRequest
    manner: Manner
    notes: list[str] = field(default_factory=list)


class Seeds:
    """One seed for a whole batch, which gives each climb a seed of its own and no climb twice."""

    def __init__(self, seed: int | None = None, taken: set[int] | None = None) -> None:
        self._rng = torch.Generator().manual_seed(
            secrets.randbelow(SEEDS) if seed is None else _spread(seed)
        )
        self.taken = taken or set()  # fingerprints

    def next(self) -> int:
        return int(torch.randint(2**32, (), generator=self._rng))


def _spread(seed: int) -> int:
    return crc32(str(seed).encode())  # torch keeps only the low 32 bits of a seed


def read_order(engine: Engine, options: SetOptions, profile: Profile) -> Order:
    """Quick: everything that can be refused without sampling is refused here."""
    notes: list[str] = []
    board = profile.board(options.board, notes)
    norms = engine.models.facts(board).norms
    wall = profile.wall(board, options.size, options.sets)
    angle = profile.angle(board, options.angle, notes)
    wanted = read_grade(options.grade) if options.grade else Grade.near(norms.usual_grade(angle))
    if not options.grade:
        notes.append(f"No grade was given, so this aims at {both_scales(wanted.middle, board)}.")
    avoided = read_some_holds(options.avoided, board) if options.avoided else ()
    request = SetRequest(
        board,
        wall,
        angle,
        wanted,
        pinned=read_some_holds(options.pinned, board) if options.pinned else (),
        avoided=frozenset(hold_id for hold_id, _ in avoided),
        hold_count=options.holds,
        styles=read_styles(options.style or ""),
        remix_of=_source(options.remix, board) if options.remix else None,
        between=tuple(_source(frames, board) for frames in (options.between or "").split()),
    )
    request.check(norms)
    manner = _manner(options)
    engine.models.generator(manner.model)
    complete = replace(
        options,
        board=board.name,
        grade=wanted.label(board) if wanted.easiest == wanted.hardest else options.grade,
        angle=angle,
        size=str(wall.id),
        sets=write_sets(wall.sets),
    )
    return Order(complete, request, manner, notes)


def make(engine: Engine, order: Order, seeds: Seeds) -> Answer:
    request, seed = order.request, seeds.next()
    new = _draw(engine, order, seed, lambda climb: fingerprint(climb) not in seeds.taken)
    seeds.taken.add(fingerprint(new.climb))
    answer = grade(
        engine.models, Subject(new.climb, request.angle, request.wall, list(order.notes))
    )
    recipe = json.dumps({"seed": seed, "options": asdict(order.options)})
    answer.origin = Origin(
        name_for(new.climb), order.manner.model, new.version, request.grade, recipe
    )
    asked = request.grade.label(request.board)
    if engine.models.facts(request.board).norms.is_rare(request.grade.middle, request.angle):
        answer.warnings.append(
            f"Real climbs of {asked} are rare at {request.angle}° on this board."
        )
    if not request.grade.covers(answer.difficulty):
        answer.subject.notes.append(f"You asked for {asked}; this is the closest that came out.")
    return answer


def recipe_options(recipe: str) -> SetOptions:
    return SetOptions(**json.loads(recipe)["options"])


def retrace(engine: Engine, answer: Answer) -> NewClimb:
    """Sets the climb again from its recipe, to see each step."""
    if answer.origin:
        order = read_order(engine, recipe_options(answer.origin.recipe), Profile())
        new = _draw(engine, order, json.loads(answer.origin.recipe)["seed"], lambda _: True)
        if new.climb == answer.subject.climb:
            return new
    raise UserError("The models or the catalogue have changed since, so that cannot be replayed.")


def _source(frames: str, board: Board) -> Climb:
    return with_likely_roles(read_frames(frames, [board]))


def _manner(options: SetOptions) -> Manner:
    manner = Manner((options.model or "gpt").strip().lower())
    if options.between and manner.model != "vae":
        raise UserError("Only the vae model can set a climb between two others.")
    if options.adventurous:
        manner = replace(
            manner, sampling=Sampling(ADVENTUROUS_TEMPERATURE), esteem=ADVENTUROUS_ESTEEM
        )
    temperature = (
        manner.sampling.temperature if options.temperature is None else options.temperature
    )
    top_p = manner.sampling.top_p if options.top_p is None else options.top_p
    if not (0.1 <= temperature <= 2 and 0.1 <= top_p <= 1):
        raise UserError("The temperature runs from 0.1 to 2, and top-p from 0.1 to 1.")
    return replace(manner, sampling=Sampling(temperature, top_p))


def _draw(engine: Engine, order: Order, seed: int, is_unused: Callable[[Climb], bool]) -> NewClimb:
    catalogue = engine.catalogues.get(order.request.board)

    def is_new(climb: Climb) -> bool:
        twins = [climb, climb.mirror()] if climb.board.mirrored else [climb]
        return is_unused(climb) and (catalogue is None or not any(map(catalogue.by_holds, twins)))

    rng = torch.Generator().manual_seed(seed)
    return set_climb(engine.models, order.request, order.manner, rng, is_new)
