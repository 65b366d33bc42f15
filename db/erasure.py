"""A member's or a server's data: handing it over and erasing it."""

from db.database import Database

_POST = "JOIN posts ON posts.id = post_id JOIN climbs ON climbs.id = climb_id"
_CLIMB = "guild_id, message_id, board, angle, frames"
# table: (columns, joins)
_MEMBER_TABLES = {
    "reactions": (f"{_CLIMB}, emoji, burst, reactions.created_at", _POST),
    "felt_grades": (f"{_CLIMB}, grade, felt_grades.created_at", _POST),
    "walls": ("guild_id, board, size, sets, angle, fixed", ""),
    "scales": ("guild_id, scale", ""),
}


async def member_data(db: Database, user_id: int) -> dict[str, list[dict[str, object]]]:
    data = {}
    for table, (columns, joins) in _MEMBER_TABLES.items():
        names = [column.split(".")[-1] for column in columns.split(", ")]
        sql = f"SELECT {columns} FROM {table} {joins} WHERE user_id = ?"  # noqa: S608
        data[table] = [
            dict(zip(names, row, strict=True)) for row in await db.report(sql, (user_id,))
        ]
    return data


async def erase_member(db: Database, user_id: int, at: float) -> set[int]:
    """Gives the messages that the member had voted on."""
    data = await member_data(db, user_id)
    async with db.transaction() as connection:
        for table in _MEMBER_TABLES:
            await connection.execute(f"DELETE FROM {table} WHERE user_id = ?", (user_id,))  # noqa: S608
        await connection.execute("INSERT OR REPLACE INTO erasures VALUES (?, ?)", (user_id, at))
    await db.flush_log()
    ids = (row["message_id"] for row in data["reactions"] + data["felt_grades"])
    return {each for each in ids if isinstance(each, int)}


async def erase_expired(db: Database, removed_before: float, erased_before: float) -> None:
    async with db.transaction() as connection:
        await connection.execute("DELETE FROM erasures WHERE erased_at < ?", (erased_before,))
        clubs = await connection.execute(
            "DELETE FROM clubs WHERE removed_at < ?", (removed_before,)
        )
        if clubs.rowcount:
            await connection.execute(
                "DELETE FROM climbs "
                "WHERE NOT EXISTS (SELECT 1 FROM posts WHERE climb_id = climbs.id)"
            )
    await db.flush_log()
