"""When each club's daily climb goes out, and how far each message has got."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from db.clubs import ensure_club
from db.database import Database
from db.posts import Post, insert_post

RECAP_SLOT = -1


class Schedule(NamedTuple):
    guild_id: int
    channel_id: int
    minute: int
    zone: str
    weekdays: int
    easiest: int
    hardest: int
    ladder: bool = False
    classics: bool = False
    role_id: int | None = None
    thread: bool = False
    recap: bool = True
    paused: bool = False
    problem: str = ""


class Delivery(NamedTuple):
    guild_id: int
    day: str
    slot: int
    post_id: int | None
    channel_id: int
    tried_at: float | None = None
    message_id: int | None = None
    finished: bool = False


async def save_schedule(db: Database, schedule: Schedule) -> None:
    async with db.transaction() as connection:
        await ensure_club(connection, schedule.guild_id)
        await connection.execute(
            "INSERT OR REPLACE INTO schedules VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            schedule,
        )


async def schedule_of(db: Database, guild_id: int) -> Schedule | None:
    rows = await db.rows("SELECT * FROM schedules WHERE guild_id = ?", (guild_id,))
    return Schedule(*rows[0]) if rows else None


async def running_schedules(db: Database) -> list[Schedule]:
    rows = await db.report(
        "SELECT schedules.* FROM schedules JOIN clubs USING (guild_id) "
        "WHERE NOT paused AND removed_at ISNULL"
    )
    return [Schedule(*row) for row in rows]


async def save_problem(db: Database, guild_id: int, problem: str) -> None:
    await db.write(
        "UPDATE schedules SET problem = ?1 WHERE guild_id = ?2 AND problem != ?1",
        (problem, guild_id),
    )


async def deliveries_since(db: Database, day: str) -> list[Delivery]:
    rows = await db.report("SELECT * FROM deliveries WHERE day >= ?", (day,))
    return [Delivery(*row) for row in rows]


async def deliveries_of(db: Database, guild_id: int, day: str) -> list[Delivery]:
    sql = "SELECT * FROM deliveries WHERE guild_id = ? AND day = ? ORDER BY slot"
    return [Delivery(*row) for row in await db.rows(sql, (guild_id, day))]


async def unfinished_deliveries(db: Database, guild_id: int) -> list[Delivery]:
    sql = "SELECT * FROM deliveries WHERE guild_id = ? AND NOT finished ORDER BY day, slot"
    return [Delivery(*row) for row in await db.rows(sql, (guild_id,))]


async def plan_deliveries(
    db: Database, schedule: Schedule, day: str, posts: Sequence[Post], others: Collection[int] = ()
) -> None:
    """A day's climbs are planned together or not at all. others: slots that have no post."""
    async with db.transaction() as connection:
        post_ids = [await insert_post(connection, post) for post in posts]
        slots = [*enumerate(post_ids), *((slot, None) for slot in others)]
        await connection.executemany(
            "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [Delivery(schedule.guild_id, day, *slot, schedule.channel_id) for slot in slots],
        )


async def save_delivery(db: Database, delivery: Delivery) -> None:
    values = delivery._asdict()
    async with db.transaction() as connection:
        await connection.execute(
            """
            UPDATE deliveries SET channel_id = :channel_id, tried_at = :tried_at,
                message_id = :message_id, finished = :finished
            WHERE day = :day AND guild_id = :guild_id AND slot = :slot
            """,
            values,
        )
        await connection.execute(
            "UPDATE posts SET channel_id = :channel_id, message_id = :message_id "
            "WHERE id = :post_id",
            values,
        )
