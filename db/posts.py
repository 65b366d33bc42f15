"""The climbs that the bot has posted."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from aiosqlite import Connection

from db.clubs import ensure_club
from db.database import Database


class Post(NamedTuple):
    guild_id: int
    channel_id: int
    message_id: int | None
    board: str
    angle: int
    frames: str
    fingerprint: int
    size: int
    sets: str
    name: str
    shown: float
    grader_version: str
    model: str | None
    model_version: str | None
    asked: float | None
    recipe: str | None
    created_at: float
    lead: str = ""
    consensus: str = ""
    climb_id: int = 0
    id: int = 0


_SELECT = f"""
    SELECT {", ".join(Post._fields[:-1])}, posts.id FROM posts JOIN climbs ON climbs.id = climb_id
"""  # noqa: S608


async def insert_post(connection: Connection, post: Post) -> int:
    values = post._asdict()
    await ensure_club(connection, post.guild_id)
    await connection.execute(
        "INSERT OR IGNORE INTO climbs (board, angle, frames) VALUES (:board, :angle, :frames)",
        values,
    )
    cursor = await connection.execute(
        """
        INSERT INTO posts (guild_id, channel_id, message_id, climb_id, fingerprint, size, sets,
            name, shown, grader_version, model, model_version, asked, recipe, lead, created_at)
        SELECT :guild_id, :channel_id, :message_id, id, :fingerprint, :size, :sets, :name,
            :shown, :grader_version, :model, :model_version, :asked, :recipe, :lead, :created_at
        FROM climbs WHERE board = :board AND angle = :angle AND frames = :frames
        """,
        values,
    )
    return cursor.lastrowid or 0


async def add_posts(db: Database, posts: Sequence[Post]) -> list[int]:
    async with db.transaction() as connection:
        return [await insert_post(connection, post) for post in posts]


async def by_message(db: Database, message_id: int) -> Post | None:
    rows = await db.rows(f"{_SELECT} WHERE message_id = ? AND NOT deleted", (message_id,))
    return Post(*rows[0]) if rows else None


async def by_id(db: Database, post_id: int) -> Post | None:
    rows = await db.rows(f"{_SELECT} WHERE posts.id = ?", (post_id,))
    return Post(*rows[0]) if rows else None


async def recent_messages(db: Database, since: float) -> list[tuple[int, int, int]]:
    """(guild, channel, message), newest first."""
    return await db.report(
        """
        SELECT guild_id, channel_id, message_id FROM posts
        WHERE created_at >= ? AND message_id NOTNULL AND NOT deleted ORDER BY created_at DESC
        """,
        (since,),
    )


async def fingerprints(db: Database, guild_id: int) -> set[int]:
    rows = await db.report("SELECT fingerprint FROM posts WHERE guild_id = ?", (guild_id,))
    return {mark for (mark,) in rows}


async def mark_deleted(db: Database, message_ids: Collection[int]) -> None:
    """The votes stay: a tidied channel does not undo anyone's sends."""
    async with db.transaction() as connection:
        await connection.executemany(
            "UPDATE posts SET deleted = 1 WHERE message_id = ?", [(each,) for each in message_ids]
        )


async def save_consensus(db: Database, post_id: int, consensus: str) -> None:
    await db.write("UPDATE posts SET consensus = ? WHERE id = ?", (consensus, post_id))
