"""The commands for the catalogue of real climbs."""

import json
from pathlib import Path
from typing import Any

import click

from cli.common import (
    INPUT_FILE,
    angle_option,
    board_option,
    json_option,
    size_option,
    start_engine,
)
lazy from boards.grades import Scale
lazy from boards.registry import find_board
lazy from services import finding, importing
lazy from services.profiles import Profile


@click.command()
@click.option(
    "--board",
    "names",
    metavar="B",
    multiple=True,
    help="Repeat for several; those synced before if left out.",
)
@click.option("--stop", is_flag=True, help="Stop refreshing these boards; their climbs stay.")
def sync(names: tuple[str, ...], stop: bool) -> None:
    """Download Boardsesh's catalogue. A running bot then refreshes it daily.

    \b
    cruxbot sync --board kilter-original --board moon-2016
    """
    engine, failed = start_engine(), False
    boards = [find_board(name) for name in names] or importing.synced_boards(engine.settings)
    if not boards:
        raise click.UsageError("Say which boards with --board.")
    if stop:
        for board in boards:
            importing.stop_syncing(engine.settings, board)
        return
    for board, outcome in importing.sync(engine, boards):
        if outcome is None:
            click.echo(f"{board.title}: downloaded less than a day ago.")
        elif isinstance(outcome, importing.Report):
            _report(outcome)
        else:
            failed = True
            click.echo(f"Error: {board.title} keeps its old catalogue. {outcome}", err=True)
    if failed:
        raise click.exceptions.Exit(1)


@click.command("import")
@click.argument("file", type=INPUT_FILE)
@board_option
def import_file(file: Path, board: str | None) -> None:
    """Add the climbs of a snapshot, an app database, MoonBoard JSON or CSV to the catalogue.

    \b
    cruxbot import problems.json
    """
    _report(importing.import_file(start_engine(), file, find_board(board) if board else None))


@click.command()
@board_option
@click.option("--grade", metavar="G", help="A grade or a range, such as 6c-7a.")
@angle_option
@size_option
@click.option("--quality", type=click.FloatRange(0, 5), help="The fewest stars.")
@click.option("--benchmark", is_flag=True, help="Benchmarks only.")
@click.option("--with", "using", metavar="HOLDS", help="Holds that must be in.")
@click.option("--avoid", "avoiding", metavar="HOLDS", help="Holds that must not be in.")
@click.option("--similar", metavar="CLIMB", help="Those most like this climb first.")
@click.option("--sandbags", is_flag=True, help="Those hardest for their grade first.")
@click.option(
    "--count", type=click.IntRange(1, 1000), default=10, show_default=True, help="How many."
)
@json_option
def find(count: int, as_json: bool, **given: Any) -> None:
    """Find real climbs in the catalogue, most climbed first.

    \b
    cruxbot find --board moon-2016 --grade 6C-7A --benchmark
    """
    engine = start_engine()
    query = finding.read_query(engine, finding.FindOptions(**given), Profile())
    answers = finding.find(engine.models, query, count)
    for note in query.notes + ["No climb fits."] * (not answers):
        click.echo(note, err=True)
    for answer in answers:
        click.echo(
            json.dumps(answer.as_json()) if as_json else finding.summary(answer, Scale.FONT, str)
        )


def _report(report: importing.Report) -> None:
    for board, count in report.listed.items():
        click.echo(f"{board.title}: {count:,} climbs in the catalogue.")
    for reason, count in report.skipped.reasons.most_common():
        click.echo(f"Skipped {count:,}: {reason}")


COMMANDS = (sync, import_file, find)
