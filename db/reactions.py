"""Stores reactions and felt grades as they are given."""

from collections.abc import Collection, Sequence
from enum import Enum, IntEnum
from itertools import groupby
from typing import NamedTuple

from aiosqlite import Connection

from db.database import Database


class Kind(IntEnum):
    """Bits, so that a member's distinct kinds on a climb add up to one number."""

    LIKE = 1
    DISLIKE = 2
    SOFT = 4
    FAIR = 8
    STIFF = 16
    SENT = 32


_POST = "(SELECT id FROM posts WHERE message_id = :message_id)"
# The very emoji if it is there, or else the same one with or without a variation selector.
_DELETE = """
    DELETE FROM reactions WHERE {0} AND emoji = (
        SELECT emoji FROM reactions WHERE {0}
        AND replace(emoji, char(65039), '') = replace(:emoji, char(65039), '')
        ORDER BY emoji != :emoji LIMIT 1
    )
"""


class Action(Enum):
    ADD = """
        INSERT OR IGNORE INTO reactions
        SELECT id, :user_id, :emoji, :burst, :kind, :at FROM posts WHERE message_id = :message_id
    """
    REMOVE = _DELETE.format(f"post_id = {_POST} AND user_id = :user_id AND burst = :burst")
    CLEAR_EMOJI = _DELETE.format(f"post_id = {_POST}")
    CLEAR = f"DELETE FROM reactions WHERE post_id = {_POST}"  # noqa: S608


class Change(NamedTuple):
    action: Action
    message_id: int
    user_id: int = 0
    emoji: str = ""
    burst: bool = False
    kind: int = 0
    at: float = 0


async def apply_changes(db: Database, changes: Sequence[Change]) -> None:
    """In order, and in one transaction. Changes to other messages than posts do nothing."""
    async with db.transaction() as connection:
        await _apply(connection, changes)


async def replace_reactions(
    db: Database, message_id: int, present: Collection[Change], since: Sequence[Change]
) -> None:
    """Makes a post's reactions those `present`, then applies what has happened `since`."""
    async with db.transaction() as connection:
        stored = await connection.execute_fetchall(
            f"SELECT user_id, emoji, burst FROM reactions WHERE post_id = {_POST}",  # noqa: S608
            {"message_id": message_id},
        )
        erased = await connection.execute_fetchall(
            "SELECT user_id FROM erasures JOIN posts ON created_at <= erased_at "
            "WHERE message_id = ?",
            (message_id,),
        )
        forgotten, had = {user_id for (user_id,) in erased}, {tuple(row) for row in stored}
        has = {(each.user_id, each.emoji, each.burst): each for each in present}
        # An erased member's reaction is kept only if it was given after the erasure.
        added = [each for key, each in has.items() if key in had or each.user_id not in forgotten]
        removed = [Change(Action.REMOVE, message_id, *key) for key in had - has.keys()]
        await _apply(connection, [*removed, *added, *since])


async def save_felt_grade(
    db: Database, post_id: int, user_id: int, grade: float | None, at: float
) -> None:
    """Replaces what the member said of this climb before, on any of the server's posts."""
    async with db.transaction() as connection:
        await connection.execute(
            """
            DELETE FROM felt_grades WHERE user_id = ? AND post_id IN (
                SELECT same.id FROM posts JOIN posts same USING (guild_id, climb_id)
                WHERE posts.id = ?
            )
            """,
            (user_id, post_id),
        )
        if grade is not None:
            await connection.execute(
                "INSERT INTO felt_grades VALUES (?, ?, ?, ?)", (post_id, user_id, grade, at)
            )


async def _apply(connection: Connection, changes: Sequence[Change]) -> None:
    for action, run in groupby(changes, key=lambda change: change.action):
        await connection.executemany(action.value, [change._asdict() for change in run])
