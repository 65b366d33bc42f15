"""The club database: opening, migrating, transactions and backups."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from typing import Any

import aiosqlite

from boards.errors import UserError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
APPLICATION_ID = 0x43525558  # "CRUX"
_FAULTS = (sqlite3.Error, UnicodeDecodeError)  # SQLite's message may quote damaged bytes
BUSY_SECONDS = 10
Parameters = Sequence[object] | Mapping[str, object]
StorageError = sqlite3.Error


class Database:
    """Three connections, so that a write, a quick look-up and a long report never wait in line."""

    def __init__(
        self,
        writer: aiosqlite.Connection,
        reader: aiosqlite.Connection,
        reporter: aiosqlite.Connection,
    ) -> None:
        self._writer, self._reader, self._reporter = writer, reader, reporter
        self._writing = asyncio.Lock()

    async def rows(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return list(await self._reader.execute_fetchall(sql, parameters))

    async def report(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return list(await self._reporter.execute_fetchall(sql, parameters))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        async with self._writing:
            try:
                yield self._writer
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise

    async def write(self, sql: str, parameters: Parameters = ()) -> None:
        async with self.transaction() as connection:
            await connection.execute(sql, parameters)

    async def flush_log(self) -> None:
        """Empties the write-ahead log, which otherwise keeps erased rows for a while."""
        async with self._writing:
            await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    await asyncio.to_thread(_migrate, path)
    async with AsyncExitStack() as stack:
        connections = [
            await stack.enter_async_context(
                aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")
            )
            for _ in range(3)
        ]
        await connections[0].executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
        )
        yield Database(*connections)


def copy_database(source: Path, target: Path) -> None:
    """A consistent copy, even while the bot writes. It is checked before it replaces anything."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(partial)) as copy:
            if not _version(reader, source):
                raise UserError(f"{source} is not a Cruxbot database.")
            reader.backup(copy)
            if copy.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it fails its integrity check")
        partial.replace(target)
    except _FAULTS as error:
        raise UserError(f"Cannot copy {source}: {error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def _migrate(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
            version = _version(connection, path)
            connection.execute("PRAGMA journal_mode = WAL")
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                connection.executescript(
                    f"BEGIN IMMEDIATE; {migration.read_text(encoding='utf-8')}; "
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}; "
                    "COMMIT;"
                )
    except _FAULTS as error:
        raise UserError(f"Cannot open the database {path}: {error}.") from error


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise UserError(f"{path} is not a Cruxbot database.")
    if version > len(MIGRATIONS):
        raise UserError(f"{path} is from a newer Cruxbot; upgrade, or restore an older backup.")
    return version
