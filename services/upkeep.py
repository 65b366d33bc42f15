"""An operator's chores: locks, backups, the health check and the export."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout

from boards.errors import UserError
from db import votes
from db.database import copy_database, open_database
from services.settings import Settings

HEARTBEAT_SECONDS = 15
STALE_SECONDS = 8 * HEARTBEAT_SECONDS


@contextmanager
def exclusively(settings: Settings, job: str) -> Iterator[None]:
    """The system frees the lock when the process ends, however it ends."""
    settings.data_dir.mkdir(0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(settings.data_dir / f"{job}.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another {job} is already running on {settings.data_dir}.") from None
    with held:
        yield


def existing_database(settings: Settings) -> Path:
    if not settings.database.exists():
        raise UserError(f"There is no database in {settings.data_dir}; check CRUXBOT_DATA_DIR.")
    return settings.database


def back_up(settings: Settings, target: Path) -> None:
    _refuse_own_files(settings, target)
    copy_database(existing_database(settings), target)


def restore(settings: Settings, backup: Path) -> Path | None:
    """Gives the folder that the previous database was moved to, if there was one."""
    with exclusively(settings, "bot"):
        incoming = settings.data_dir / "restoring"
        copy_database(backup, incoming)
        aside = None
        for path in list(settings.data_dir.glob(f"{settings.database.name}*")):
            aside = aside or Path(mkdtemp(prefix="before-restore-", dir=settings.data_dir))
            path.replace(aside / path.name)
        incoming.replace(settings.database)
    return aside


def check_health(settings: Settings) -> None:
    if not settings.heartbeat.exists():
        raise UserError(f"No bot is running on {settings.data_dir}.")
    if (age := time.time() - settings.heartbeat.stat().st_mtime) > STALE_SECONDS:
        raise UserError(f"The bot was last connected and working {age:.0f} seconds ago.")


async def export(settings: Settings, target: Path) -> int:
    """Writes the fine-tuning data set, and gives its number of lines."""
    _refuse_own_files(settings, target)
    lines = 0
    async with open_database(existing_database(settings)) as db:
        with target.open("w", encoding="utf-8") as file:
            async for climb in votes.data_set(db):
                file.write(json.dumps(climb) + "\n")
                lines += 1
    return lines


def _refuse_own_files(settings: Settings, target: Path) -> None:
    own = settings.database.resolve()
    if target.resolve() in (own, Path(f"{own}-wal"), Path(f"{own}-shm")):
        raise UserError(f"{target} is the bot's own database; choose another file.")
