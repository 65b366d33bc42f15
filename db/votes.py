"""Votes, derived from reactions: a member counts once per climb and question."""
# ruff: noqa: S608 (queries are put together from this file's constants only)

import math
from collections.abc import AsyncIterator
from typing import NamedTuple

from db.database import Database


class Vote(NamedTuple):
    guild_id: int
    user_id: int
    board: str
    angle: int
    frames: str
    shown: float
    liked: int  # 1, -1, or 0 for no answer
    opinion: int | None  # -1 soft, 0 fair, 1 stiff
    felt: float | None
    sent: bool
    name: str
    at: float


class Totals(NamedTuple):
    likes: int
    dislikes: int
    soft: int
    fair: int
    stiff: int
    sends: int
    felt_votes: int
    felt_mean: float | None


class Favourite(NamedTuple):
    channel_id: int
    message_id: int
    name: str
    board: str
    angle: int
    shown: float
    likes: int
    dislikes: int


class Sender(NamedTuple):
    user_id: int
    sends: int
    hardest: float


def _votes(where: str, member_where: str = "1") -> str:
    """One row per member and climb over the chosen posts. Two answers to one question cancel."""
    columns = "guild_id, climb_id, user_id, shown, name"
    return f"""
        SELECT guild_id, climb_id, user_id, shown, name, felt, at,
            CASE kinds & 3 WHEN 1 THEN 1 WHEN 2 THEN -1 ELSE 0 END AS liked,
            CASE kinds & 28 WHEN 4 THEN -1 WHEN 8 THEN 0 WHEN 16 THEN 1 END AS opinion,
            kinds & 32 > 0 AS sent
        FROM (
            SELECT min(guild_id) AS guild_id, climb_id, user_id, avg(shown) AS shown,
                max(name) AS name, avg(felt) AS felt, min(at) AS at, sum(DISTINCT kind) AS kinds
            FROM (
                SELECT {columns}, kind, NULL AS felt, r.created_at AS at
                FROM posts CROSS JOIN reactions r ON post_id = id WHERE {where} AND {member_where}
                UNION ALL SELECT {columns}, 0, grade, r.created_at
                FROM posts CROSS JOIN felt_grades r ON post_id = id WHERE {where} AND {member_where}
            ) GROUP BY climb_id, user_id
        )
    """


def _vote_rows(where: str, member_where: str = "1") -> str:
    return f"""
        SELECT {", ".join(Vote._fields)} FROM ({_votes(where, member_where)})
        JOIN climbs ON climbs.id = climb_id
    """


async def on_climb(db: Database, guild_id: int, climb_id: int) -> list[Vote]:
    sql = _vote_rows("guild_id = ?1 AND climb_id = ?2")
    return [Vote(*row) for row in await db.report(sql, (guild_id, climb_id))]


async def of_member(db: Database, guild_id: int, user_id: int) -> list[Vote]:
    """Newest first."""
    sql = _vote_rows("guild_id = ?1", "user_id = ?2") + "ORDER BY at DESC"
    return [Vote(*row) for row in await db.report(sql, (guild_id, user_id))]


async def of_club(db: Database, guild_id: int, since: float, until: float) -> list[Vote]:
    """Those first given in a period."""
    sql = _vote_rows("guild_id = ?1") + "WHERE at >= ?2 AND at < ?3"
    return [Vote(*row) for row in await db.report(sql, (guild_id, since, until))]


async def latest_on_board(
    db: Database, board: str, posts: int, guild_id: int | None = None
) -> list[Vote]:
    """The votes on the newest posts that have any, in one club or in all."""
    newest = f"""id IN (
        SELECT posts.id FROM posts CROSS JOIN climbs ON climbs.id = climb_id
        WHERE board = :board AND {"guild_id = :guild" if guild_id is not None else "1"} AND (
            EXISTS (SELECT 1 FROM reactions WHERE post_id = posts.id)
            OR EXISTS (SELECT 1 FROM felt_grades WHERE post_id = posts.id)
        ) ORDER BY posts.id DESC LIMIT :posts
    )"""
    rows = await db.report(_vote_rows(newest), {"board": board, "guild": guild_id, "posts": posts})
    return [Vote(*row) for row in rows]


async def senders(db: Database, guild_id: int, since: float, limit: int) -> list[Sender]:
    sql = """
        SELECT user_id, count(*), max(shown) FROM (
            SELECT user_id, avg(shown) AS shown FROM posts CROSS JOIN reactions r ON post_id = id
            WHERE guild_id = ?1 AND kind = 32
            GROUP BY climb_id, user_id HAVING min(r.created_at) >= ?2
        ) GROUP BY user_id ORDER BY 2 DESC, 3 DESC LIMIT ?3
    """
    return [Sender(*row) for row in await db.report(sql, (guild_id, since, limit))]


async def favourites(
    db: Database, guild_id: int, limit: int, since: float = 0, until: float = math.inf
) -> list[Favourite]:
    sql = f"""
        SELECT iif(deleted, 0, channel_id), message_id, name, board, angle, shown, likes, dislikes
        FROM (
            SELECT climb_id, sum(liked = 1) AS likes, sum(liked = -1) AS dislikes
            FROM ({_votes("guild_id = ?1")}) WHERE at >= ?2 AND at < ?4 GROUP BY climb_id
            HAVING likes > dislikes ORDER BY likes - dislikes DESC, climb_id DESC LIMIT ?3
        ) best JOIN climbs ON climbs.id = best.climb_id JOIN posts ON posts.id = (
            SELECT id FROM posts WHERE guild_id = ?1 AND climb_id = best.climb_id
            AND message_id NOTNULL ORDER BY deleted, id LIMIT 1
        ) ORDER BY likes - dislikes DESC, best.climb_id DESC
    """
    return [Favourite(*row) for row in await db.report(sql, (guild_id, since, limit, until))]


async def data_set(db: Database) -> AsyncIterator[dict[str, object]]:
    """Every posted climb with its totals, a page at a time so that memory stays flat."""
    about = (
        "board",
        "angle",
        "frames",
        "model",
        "model_version",
        "asked",
        "shown",
        "grader_version",
    )
    sql = f"""
        WITH totals AS MATERIALIZED (
            SELECT climb_id, sum(liked = 1), sum(liked = -1), sum(opinion IS -1), sum(opinion IS 0),
                sum(opinion IS 1), sum(sent), count(felt), round(avg(felt), 3)
            FROM ({_votes("climb_id > ?1 AND climb_id <= ?2")}) GROUP BY climb_id
        )
        SELECT {", ".join(about)}, totals.* FROM climbs
        JOIN posts ON posts.id = (
            SELECT id FROM posts WHERE climb_id = climbs.id AND message_id NOTNULL
            ORDER BY model ISNULL, id LIMIT 1
        )
        LEFT JOIN totals ON totals.climb_id = climbs.id
        WHERE climbs.id > ?1 AND climbs.id <= ?2 ORDER BY climbs.id
    """
    last, page = (await db.report("SELECT coalesce(max(id), 0) FROM climbs"))[0][0], 500
    for after in range(0, last, page):
        for row in await db.report(sql, (after, after + page)):
            *counts, felt_mean = row[len(about) + 1 :]
            totals = Totals._make([*(count or 0 for count in counts), felt_mean])
            yield dict(zip(about, row, strict=False)) | totals._asdict()
