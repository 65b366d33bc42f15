"""Everything that runs by the clock."""

import asyncio
import logging
import os
import sys
import time
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.client import Cruxbot
from services import importing
from services.calendar import DAY_SECONDS
from services.settings import Settings
from services.upkeep import HEARTBEAT_SECONDS

log = logging.getLogger(__name__)

FOLLOW_UP_SECONDS = 3
REFRESH_SECONDS = 5
FIRST_CHORES_SECONDS = 10


def schedule_jobs(client: Cruxbot) -> AsyncIOScheduler:
    """One job a minute serves every club's time zone; `Postman.tick` decides who is due."""
    app, settings = client.app, client.app.settings

    async def post() -> None:
        if client.is_ready():
            await client.postman.tick()

    async def beat() -> None:
        connected = client.is_ready() and not any(
            shard.is_closed() for shard in client.shards.values()
        )
        if connected and not app.ledger.failing:
            await app.workers.in_background(settings.heartbeat.touch)

    async def refresh() -> None:
        await asyncio.to_thread(app.engine.refresh)

    async def chores() -> None:
        if any(importing.is_due(settings, board) for board in importing.synced_boards(settings)):
            await _run_apart(settings, "sync", days=1)
        if settings.finetune_days:
            await _run_apart(settings, "finetune", settings.finetune_days)

    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    soon = datetime.now(UTC) + timedelta(seconds=FIRST_CHORES_SECONDS)
    scheduler.add_job(post, "cron", second=0, timezone=UTC)
    scheduler.add_job(client.votes.follow_up, "interval", seconds=FOLLOW_UP_SECONDS)
    scheduler.add_job(beat, "interval", seconds=HEARTBEAT_SECONDS)
    scheduler.add_job(refresh, "interval", seconds=REFRESH_SECONDS)
    scheduler.add_job(client.privacy.sweep, "interval", hours=6)
    scheduler.add_job(chores, "interval", hours=1, next_run_time=soon)
    client.add_listener(beat, "on_ready")
    return scheduler


async def _run_apart(settings: Settings, command: str, days: int) -> None:
    """In its own process, so that the bot keeps answering and its memory stays flat."""
    tried = settings.data_dir / f"{command}.tried"  # a failure waits its turn too
    if tried.exists() and time.time() - tried.stat().st_mtime < days * DAY_SECONDS:
        return
    tried.touch()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "cli", command),
        env=os.environ | {"CRUXBOT_DATA_DIR": str(settings.data_dir), "TQDM_DISABLE": "1"},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    level = logging.ERROR if process.returncode else logging.INFO
    log.log(level, "cruxbot %s:\n%s", command, output.decode(errors="replace").strip())
