"""When a club's daily post is due, and how admins spell times, zones and weekdays."""

import re
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from boards.errors import UserError, quoted
from db.schedules import RECAP_SLOT, Schedule

DAY_SECONDS = 86_400
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = 0b1111111
RECAP_WEEKDAY = 0
_GROUPS = {"daily": EVERY_DAY, "all": EVERY_DAY, "everyday": EVERY_DAY}
_GROUPS |= dict.fromkeys(("weekday", "weekdays"), 0b0011111) | dict.fromkeys(
    ("weekend", "weekends"), 0b1100000
)


def local_time(schedule: Schedule, now: datetime) -> datetime:
    return now.astimezone(ZoneInfo(schedule.zone))


def due_slots(schedule: Schedule, now: datetime) -> set[int]:
    """What should be out by now today: 0 for the climbs, and RECAP_SLOT.

    It goes by the clock on the wall, so a skipped or repeated hour needs no special care.
    """
    local = local_time(schedule, now)
    if 60 * local.hour + local.minute < schedule.minute:
        return set()
    wanted = {
        0: _posts_on(schedule, local),
        RECAP_SLOT: schedule.recap and local.weekday() == RECAP_WEEKDAY,
    }
    return {slot for slot, due in wanted.items() if due}


def next_day(schedule: Schedule, today: date, today_is_posted: bool) -> date:
    days = (today + timedelta(days=ahead) for ahead in range(today_is_posted, 8))
    return next(day for day in days if _posts_on(schedule, day))


def week_before(schedule: Schedule, day: date) -> tuple[float, float]:
    """The seven local days before `day`, in seconds since 1970."""
    midnight = datetime(day.year, day.month, day.day, tzinfo=ZoneInfo(schedule.zone))
    return (midnight - timedelta(days=7)).timestamp(), midnight.timestamp()


def read_time(text: str) -> int:
    """The minute of the day, from `18:30`, `1830`, `18h30`, `6.30 pm` or `7`."""
    match = re.fullmatch(
        r"(\d{1,2})(?:[:.h]?(\d\d))?(?::00|h)?(?:([ap])\.?m?\.?)?", "".join(text.lower().split())
    )
    if match:
        hour, minute = int(match[1]), int(match[2] or 0)
        if minute < 60 and (1 <= hour <= 12 if match[3] else hour < 24):
            return 60 * (hour % 12 + 12 * (match[3] == "p") if match[3] else hour) + minute
    raise UserError(f"{quoted(text)} is not a time of day; write it like 18:30 or 6:30 pm.")


def read_zone(text: str) -> str:
    """A zone's full name or its city, in any case."""
    wanted = text.strip().lower().replace(" ", "_")
    for part in (slice(None), slice(-1, None)):
        if found := [zone for zone in zones() if "/".join(zone.lower().split("/")[part]) == wanted]:
            offsets = {datetime.now(ZoneInfo(zone)).utcoffset() for zone in found}
            if len(offsets) == 1:
                return min(found, key=lambda zone: ("/" not in zone, len(zone)))
    raise UserError(f"{quoted(text)} is not a time zone; pick one such as Europe/Paris.")


@cache
def zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def read_weekdays(text: str) -> int:
    """Bits from Monday up, from `mon, wed`, `Mon-Fri`, `weekends` or `every day`."""
    tidy = re.sub(r"\s*(?:-|–|\bto\b)\s*", "-", text.lower().replace("every day", "everyday"))
    days = 0
    for part in re.findall(r"[\w-]+", re.sub(r"\b(and|every)\b", " ", tidy)):
        if part in _GROUPS:
            days |= _GROUPS[part]
            continue
        ends = [_weekday(word) for word in part.split("-")]
        between = range(ends[0], ends[0] + (ends[-1] - ends[0]) % 7 + 1) if len(ends) == 2 else ends
        days |= sum({1 << day % 7 for day in between})
    if not days:
        raise UserError("Name at least one weekday, such as mon, wed, fri.")
    return days


def describe_times(schedule: Schedule) -> str:
    days = [name[:3].title() for bit, name in enumerate(WEEKDAYS) if schedule.weekdays >> bit & 1]
    when = "every day" if schedule.weekdays == EVERY_DAY else ", ".join(days)
    return f"{when} at {schedule.minute // 60:02}:{schedule.minute % 60:02} ({schedule.zone})"


def _posts_on(schedule: Schedule, day: date) -> bool:
    return bool(schedule.weekdays >> day.weekday() & 1)


def _weekday(word: str) -> int:
    stem = word.removesuffix("s")
    days = [day for day, name in enumerate(WEEKDAYS) if len(stem) > 1 and name.startswith(stem)]
    if not days:
        raise UserError(f"{quoted(word)} is not a weekday; write them like mon, wed or mon-fri.")
    return days[0]
