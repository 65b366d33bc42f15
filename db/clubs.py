"""Servers and their settings: walls, grade scale and calibration."""

from collections.abc import Collection
from typing import NamedTuple

from aiosqlite import Connection

from db.database import Database

CLUB = 0  # stands for a user id in the settings of the whole club


class WallRow(NamedTuple):
    user_id: int
    board: str
    size: int
    sets: str
    angle: int
    fixed: bool


class Preferences(NamedTuple):
    walls: list[WallRow]  # the member's first, then the club's, each with its main wall first
    scale: str | None
    calibrations: dict[str, float]


async def ensure_club(connection: Connection, guild_id: int) -> None:
    await connection.execute("INSERT OR IGNORE INTO clubs (guild_id) VALUES (?)", (guild_id,))


async def preferences(db: Database, guild_id: int, user_id: int) -> Preferences:
    rows = await db.rows(  # one query, since every command waits for it
        """
        SELECT 'wall', position, user_id, board, size, sets, angle, fixed FROM walls
        WHERE guild_id = :guild AND user_id IN (0, :user)
        UNION ALL SELECT 'scale', 0, user_id, scale, 0, 0, 0, 0 FROM scales
        WHERE guild_id = :guild AND user_id IN (0, :user)
        UNION ALL SELECT 'calibration', 0, 0, board, steps, 0, 0, 0 FROM calibrations
        WHERE guild_id = :guild
        ORDER BY 3 DESC, 2
        """,
        {"guild": guild_id, "user": user_id},
    )
    return Preferences(
        [WallRow(*row[2:]) for row in rows if row[0] == "wall"],
        next((row[3] for row in rows if row[0] == "scale"), None),
        {row[3]: row[4] for row in rows if row[0] == "calibration"},
    )


async def save_wall(db: Database, guild_id: int, wall: WallRow, main: bool) -> None:
    async with db.transaction() as connection:
        await ensure_club(connection, guild_id)
        await connection.execute(
            """
            INSERT OR REPLACE INTO walls
            SELECT :guild, :user_id, :board, :size, :sets, :angle, :fixed,
                   coalesce(iif(:main, min(position) - 1, max(position) + 1), 0)
            FROM walls WHERE guild_id = :guild AND user_id = :user_id
            """,
            {"guild": guild_id, "main": main, **wall._asdict()},
        )


async def remove_walls(db: Database, guild_id: int, user_id: int, board: str | None) -> None:
    await db.write(
        "DELETE FROM walls WHERE guild_id = ? AND user_id = ? AND board = coalesce(?, board)",
        (guild_id, user_id, board),
    )


async def save_scale(db: Database, guild_id: int, user_id: int, scale: str | None) -> None:
    async with db.transaction() as connection:
        await ensure_club(connection, guild_id)
        key = (guild_id, user_id)
        await connection.execute("DELETE FROM scales WHERE guild_id = ? AND user_id = ?", key)
        if scale:
            await connection.execute("INSERT INTO scales VALUES (?, ?, ?)", (*key, scale))


async def save_calibration(db: Database, guild_id: int, board: str, steps: float) -> None:
    await db.write("INSERT OR REPLACE INTO calibrations VALUES (?, ?, ?)", (guild_id, board, steps))


async def guild_ids(db: Database) -> set[int]:
    return {guild_id for (guild_id,) in await db.rows("SELECT guild_id FROM clubs")}


async def mark_removed(db: Database, guilds: Collection[int], at: float | None) -> None:
    """None marks the bot as present again. A removal keeps its first time."""
    async with db.transaction() as connection:
        await connection.executemany(
            "UPDATE clubs SET removed_at = ?1 "
            "WHERE guild_id = ?2 AND (removed_at ISNULL) != (?1 ISNULL)",
            [(at, guild_id) for guild_id in guilds],
        )
