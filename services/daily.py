"""Chooses a club's climbs of the day, and sums up its week."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from boards.errors import UserError
from boards.grades import Grade, font, nearest_step, read_grade_range
from boards.rules import fingerprint
from db import votes
from db.catalogue import Search
from db.database import Database
from db.schedules import Schedule
from db.votes import Favourite, Vote
from services import calendar
from services.engine import Engine
from services.grading import Answer, grade
from services.profiles import Profile
from services.reading import Subject
from services.setting import Order, Seeds, SetOptions, make, read_order
from services.voting import felt_grade

RUNGS = ("easy", "middle", "hard")
CLASSICS_TRIED = 400


@dataclass(frozen=True)
class Recap:
    favourite: Favourite | None
    sends: dict[int, list[Vote]]  # by member, the busiest first and each one's hardest first
    grade_votes: int
    stiffness: float  # the club's felt grades less the bot's, in steps


def read_schedule(
    engine: Engine,
    profile: Profile,
    before: Schedule | None,
    time: str | None,
    zone: str | None,
    weekdays: str | None,
    grades: str | None,
) -> Schedule:
    """What is left out stays as it was `before`. A new schedule has no server or channel yet."""
    if not profile.walls:
        raise UserError("Say which wall the club has with `/setup wall` first.")
    if not (before or (time and zone)):
        raise UserError("To turn the climb of the day on, give its time and timezone.")
    board = profile.walls[0].board
    norms = engine.models.facts(board).norms
    usual = norms.usual_grade(profile.walls[0].angle)
    old = before or Schedule(
        0, 0, 0, "", calendar.EVERY_DAY, max(usual - 3, norms.easiest), usual + 3
    )
    band = read_grade_range(grades) if grades else Grade(old.easiest, old.hardest)
    if grades:
        norms.check_grade(band, board)
    return old._replace(
        minute=calendar.read_time(time) if time else old.minute,
        zone=calendar.read_zone(zone) if zone else old.zone,
        weekdays=calendar.read_weekdays(weekdays) if weekdays else old.weekdays,
        easiest=band.easiest,
        hardest=band.hardest,
        paused=False,
        problem="",
    )


def choose_climbs(
    engine: Engine, schedule: Schedule, profile: Profile, day: str, seen: set[int]
) -> list[Answer]:
    """The same for the same club and day, so a preview is true. seen: fingerprints it has had."""
    rng = random.Random(f"{schedule.guild_id} {day}")  # noqa: S311
    seeds = Seeds(rng.getrandbits(32), set(seen))
    norms = engine.models.facts(profile.board(None, [])).norms
    easiest, hardest = (
        min(max(end, norms.easiest), norms.hardest) for end in (schedule.easiest, schedule.hardest)
    )
    answers = []
    for band in _bands(easiest, hardest, len(RUNGS) if schedule.ladder else 1):
        options = SetOptions(grade=font(rng.randint(band.easiest, band.hardest)))
        order = replace(read_order(engine, options, profile), notes=[])
        classic = _classic(engine, order, band, seeds) if schedule.classics else None
        answers.append(classic or make(engine, order, seeds))
    return answers


async def recap(db: Database, guild_id: int, since: float, until: float) -> Recap | None:
    """None for a week in which nobody voted."""
    if not (week := await votes.of_club(db, guild_id, since, until)):
        return None
    sends: dict[int, list[Vote]] = defaultdict(list)
    for vote in sorted(week, key=lambda vote: -vote.shown):
        if vote.sent:
            sends[vote.user_id].append(vote)
    gaps = [
        felt - nearest_step(vote.shown) for vote in week if (felt := felt_grade(vote)) is not None
    ]
    best = await votes.favourites(db, guild_id, 1, since, until)
    busiest = dict(sorted(sends.items(), key=lambda item: -len(item[1])))
    return Recap(best[0] if best else None, busiest, len(gaps), fmean(gaps) if gaps else 0)


def _bands(easiest: int, hardest: int, count: int) -> list[Grade]:
    width = (hardest - easiest + 1) / count
    starts = [easiest + int(width * rung) for rung in range(count + 1)]
    return [Grade(start, max(start, end - 1)) for start, end in pairwise(starts)]


def _classic(engine: Engine, order: Order, band: Grade, seeds: Seeds) -> Answer | None:
    """The most climbed that the club has not had. Without one, the day gets a new climb."""
    request = order.request
    if (catalogue := engine.catalogues.get(request.board)) is None:
        return None
    search = Search(request.wall, request.angle, band.easiest, band.hardest)
    for limit in (10, CLASSICS_TRIED):
        for listing in catalogue.find(search, limit):
            if (mark := fingerprint(listing.climb)) not in seeds.taken:
                seeds.taken.add(mark)
                return grade(
                    engine.models, Subject(listing.climb, request.angle, request.wall, [], listing)
                )
    return None
