import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from boards.errors import UserError
from db import votes
from db.database import APPLICATION_ID, copy_database, open_database


@pytest.mark.parametrize(
    ("application", "cause"), [(APPLICATION_ID, "newer Cruxbot"), (0, "not a Cruxbot")]
)
async def test_a_newer_or_foreign_database_is_refused_untouched(tmp_path, application, cause):
    path = tmp_path / "db"
    with closing(sqlite3.connect(path)) as other:
        other.executescript(
            f"CREATE TABLE t (x); PRAGMA user_version = 99; PRAGMA application_id = {application}"
        )
    before = path.read_bytes()
    with pytest.raises(UserError, match=cause):
        async with open_database(path):
            pass
    assert path.read_bytes() == before


async def test_a_damaged_schema_is_one_sentence(tmp_path):
    path = tmp_path / "db"
    async with open_database(path):
        pass
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE", b"CREATE T\xfaBLE"))
    with pytest.raises(UserError, match="Cannot copy"):
        copy_database(path, tmp_path / "copy")
    with pytest.raises(UserError, match="Cannot open"):
        async with open_database(path):
            pass


async def test_a_format_1_database_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as old:
        old.executescript((Path(__file__).parent / "format_1.sql").read_text(encoding="utf-8"))
    async with open_database(tmp_path / "db") as db:
        (row,) = [row async for row in votes.data_set(db)]
    assert (row["board"], row["likes"], row["stiff"], row["felt_mean"]) == ("moon-2016", 1, 1, 21)


async def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(sqlite3.IntegrityError):
        async with db.transaction() as connection:
            await connection.executemany("INSERT INTO clubs VALUES (?, NULL)", [(1,), (1,)])
    await db.write("INSERT INTO clubs VALUES (2, NULL)")
    assert await db.rows("SELECT guild_id FROM clubs") == [(2,)]
