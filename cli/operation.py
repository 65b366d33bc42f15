"""The commands that run and look after the bot."""

from pathlib import Path
lazy import asyncio

import click

from cli.common import INPUT_FILE, OUTPUT_FILE
lazy from bot.process import run_bot
lazy from services import upkeep
lazy from services.settings import load_settings


@click.command()
def run() -> None:
    """Start the bot, with DISCORD_TOKEN from the environment or .env.

    \b
    cruxbot run
    """
    settings = load_settings()
    settings.require_token()
    run_bot(settings)


@click.command()
@click.argument("file", type=OUTPUT_FILE)
def export(file: Path) -> None:
    """Write the fine-tuning data set: vote totals per climb and angle, without ids.

    \b
    cruxbot export votes.jsonl
    """
    click.echo(f"Wrote {asyncio.run(upkeep.export(load_settings(), file)):,} climbs to {file}.")


@click.command()
@click.argument("file", type=OUTPUT_FILE)
def backup(file: Path) -> None:
    """Copy the database, even while the bot runs.

    \b
    cruxbot backup monday.sqlite3
    """
    upkeep.back_up(load_settings(), file)
    click.echo(f"Backed up to {file}.")


@click.command()
@click.argument("file", type=INPUT_FILE)
def restore(file: Path) -> None:
    """Put a backup in place. Stop the bot first.

    \b
    cruxbot restore monday.sqlite3
    """
    aside = upkeep.restore(load_settings(), file)
    click.echo("Restored." + (f" The previous database is in {aside}." if aside else ""))


@click.command()
def health() -> None:
    """Exit with 0 if the bot is connected and working.

    \b
    cruxbot health
    """
    upkeep.check_health(load_settings())
    click.echo("Healthy.")


COMMANDS = (run, export, backup, restore, health)
