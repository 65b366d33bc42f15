"""The bot as a process: start-up, logging, signals and a clean exit."""

import asyncio
import gc
import logging
import signal

import discord

from boards.errors import UserError
from bot.app import App
from bot.client import Cruxbot
from bot.jobs import schedule_jobs
from bot.pacing import FAULTS
from db.database import open_database
from services.engine import Engine, use_one_thread
from services.settings import Settings
from services.upkeep import exclusively
from services.warming import warm_up

log = logging.getLogger(__name__)

FINISH_SECONDS = 25


def run_bot(settings: Settings) -> None:
    logging.basicConfig(
        level=settings.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    # Their debug logs hold interaction tokens and members' data.
    for name in ("discord", "aiosqlite", "PIL"):
        logging.getLogger(name).setLevel(max(logging.INFO, logging.getLogger().level))
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with exclusively(settings, "bot"):
        use_one_thread()
        engine = Engine(settings)
        engine.load()
        try:
            asyncio.run(_serve(engine))
        except discord.LoginFailure:
            raise UserError(
                "Discord rejected DISCORD_TOKEN; copy a new one from the Bot page of the "
                "Developer Portal."
            ) from None
        except (discord.DiscordException, *FAULTS) as error:
            raise UserError(f"Could not stay connected to Discord: {error}") from None
        finally:
            settings.heartbeat.unlink(missing_ok=True)


async def _serve(engine: Engine) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with (
        open_database(engine.settings.database) as db,
        Cruxbot(app := App(engine, db)) as client,
    ):
        await client.login(engine.settings.require_token())
        await app.workers.in_background(lambda: warm_up(engine))
        gc.freeze()  # or every full collection walks all of torch
        scheduler = schedule_jobs(client)
        scheduler.start()
        connection = asyncio.create_task(client.connect())
        connection.add_done_callback(lambda _: stop.set())
        await stop.wait()
        log.info("Finishing what is in hand.")
        scheduler.pause()
        await app.finish(FINISH_SECONDS)
        await client.close()
        await app.ledger.flush()
        scheduler.shutdown()
        app.workers.close()
        if connection.done():
            connection.result()
        connection.cancel()
