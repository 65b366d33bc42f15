"""The commands that grade and set climbs."""

from pathlib import Path
from typing import Any

import click

from cli.common import (
    INPUT_FILE,
    OUTPUT_FILE,
    angle_option,
    board_option,
    image_option,
    json_option,
    size_option,
    start_engine,
)
lazy from boards.grades import Scale, read_grade
lazy from boards.options import read_wall
lazy from boards.registry import all_boards, find_board
lazy from cli.printing import Printer
lazy from services import batches, grading, reading, remixing, setting, workouts
lazy from services.pictures import map_picture
lazy from services.profiles import Profile

MOST_CLIMBS = 10_000


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


@click.command()
@click.argument("climb", nargs=-1)
@board_option
@angle_option
@click.option("--csv", "table", type=INPUT_FILE, help="Grade each row: columns frames, angle.")
@click.option(
    "--screenshot", type=INPUT_FILE, help="A MoonBoard app screenshot, or one of our pictures."
)
@click.option(
    "--show", type=_choice("chances", "angles", "why"), help="More about one climb's grade."
)
@click.option("--mirror", is_flag=True, help="Grade the mirror image, on a mirrored board.")
@image_option
@json_option
def grade(
    climb: tuple[str, ...],
    board: str | None,
    angle: str | None,
    table: Path | None,
    screenshot: Path | None,
    show: str | None,
    mirror: bool,
    image: Path | None,
    as_json: bool,
) -> None:
    """Grade a climb: a frame string, MoonBoard coordinates, a name or a link.

    \b
    cruxbot grade "A5 B8 E12 G15 I18" --board moon-2016 --angle 40 --image climb.png
    """
    if sum(map(bool, (climb, table, screenshot))) != 1:
        raise click.UsageError("Give one of a climb, --csv and --screenshot.")
    if table and (show or mirror):
        raise click.UsageError("--show and --mirror are for one climb, not --csv.")
    engine = start_engine()
    printer = Printer(as_json, image)
    if table:
        printer.finish(batches.grade_rows(engine, table, board, angle))
        return
    if screenshot:
        subject = reading.see_subject(
            engine, reading.image_bytes(screenshot), board, angle, Profile()
        )
    else:
        subject = reading.read_subject(engine, " ".join(climb), board, angle, Profile())
    answer = grading.grade(engine.models, subject.mirror() if mirror else subject)
    if show:
        printer.detail(engine, answer, show)
    else:
        printer.finish([(None, answer)])


@click.command("set")
@board_option
@click.option(
    "--grade", metavar="G", help="Font or V, such as 7a+ or V5; the usual grade if left out."
)
@angle_option
@click.option("--model", type=_choice("gpt", "ddpm", "vae"), help="The generator; gpt if left out.")
@click.option(
    "--count", type=click.IntRange(1, MOST_CLIMBS), help="How many climbs, per row with --csv."
)
@click.option("--seed", type=int, help="The same seed gives the same climbs.")
@size_option
@click.option("--sets", metavar="SETS", help="Only these hold sets, by id or name.")
@click.option(
    "--with", "pinned", metavar="HOLDS", help="Holds that must be in, with or without roles."
)
@click.option("--avoid", "avoided", metavar="HOLDS", help="Holds to leave out.")
@click.option("--holds", type=int, help="The number of holds, feet included.")
@click.option("--style", metavar="STYLES", help="Such as 'big moves, few feet' or traverse.")
@click.option("--adventurous", is_flag=True, help="Less usual climbs, of the same length.")
@click.option("--temperature", type=float, help="From 0.1 to 2; 1 if left out.")
@click.option("--top-p", type=float, help="From 0.1 to 1; 1 if left out.")
@click.option("--remix", metavar="CLIMB", help="Keep most of this climb's holds.")
@click.option(
    "--change", type=_choice("similar", "easier", "harder"), help="Which way a remix goes."
)
@click.option("--between", nargs=2, metavar="CLIMB CLIMB", help="Halfway between two climbs.")
@click.option(
    "--workout", type=_choice("ladder", "pyramid"), help="Several climbs, up to the grade."
)
@click.option(
    "--csv", "table", type=INPUT_FILE, help="Set a climb for each row: columns grade, angle."
)
@image_option
@click.option(
    "--animation", type=OUTPUT_FILE, help="Show how one climb was made, in this GIF file."
)
@json_option
def set_climbs(
    count: int | None,
    seed: int | None,
    remix: str | None,
    change: str | None,
    between: tuple[str, str] | None,
    workout: str | None,
    table: Path | None,
    image: Path | None,
    animation: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Set new climbs.

    \b
    cruxbot set --board moon-2016 --grade 7A --angle 40 --model ddpm --image new.png
    """
    if not (given["board"] or remix or between):
        raise click.UsageError("Say which board with --board; `cruxbot boards` lists them.")
    if sum(map(bool, (remix, between, table, workout))) > 1:
        raise click.UsageError("Give at most one of --remix, --between, --workout and --csv.")
    if change and (given["grade"] or not remix):
        raise click.UsageError("--change goes with --remix, in place of --grade.")
    if animation and (table or workout or (count or 1) > 1):
        raise click.UsageError("--animation is for one climb.")
    engine = start_engine()
    printer = Printer(as_json, image, animation)
    options, seeds = setting.SetOptions(**given), setting.Seeds(seed)
    if table:
        printer.finish(batches.set_rows(engine, table, options, count or 1, seeds))
        return
    if sources := [remix] if remix else between:
        way = remixing.Change(change or "similar")
        orders = [remixing.order_from_text(engine, sources, way, options, Profile())] * (count or 1)
    else:
        orders = [setting.read_order(engine, options, Profile())] * (count or 1)
    if workout:
        shape = workouts.Shape(workout)
        orders = workouts.workout_orders(engine, orders[0], shape, count or workouts.USUAL_CLIMBS)
    printer.finish(((None, setting.make(engine, order, seeds)) for order in orders), engine)


@click.command("map")
@click.option(
    "--board", metavar="B", required=True, help="A board, as `cruxbot boards` lists them."
)
@click.option("--grade", metavar="G", help="Show the holds used at this grade instead.")
@size_option
@image_option
def hold_map(board: str, grade: str | None, size: str | None, image: Path | None) -> None:
    """Show which holds make climbs easy or hard.

    \b
    cruxbot map --board kilter-original --image holds.png
    """
    engine = start_engine()
    found, wanted = find_board(board), read_grade(grade) if grade else None
    picture = map_picture(engine.models, found, read_wall(found, size), wanted, Scale.FONT)
    if image:
        picture.save(image)
    click.echo(picture.text)


@click.command("boards")
def list_boards() -> None:
    """List the boards, with their angles, sizes and hold sets.

    \b
    cruxbot boards
    """
    for board in all_boards():
        click.echo(f"{board.name}: {board.title}")
        click.echo(f"  angles: {', '.join(map(str, board.angles))}")
        usual = board.default_wall
        sizes = (f"{w.id} ({w.name}{', the default' * (w is usual)})" for w in board.walls)
        click.echo(f"  sizes: {', '.join(sizes)}")
        click.echo(f"  sets: {', '.join(f'{key} ({name})' for key, name in board.sets.items())}")


COMMANDS = (grade, set_climbs, hold_map, list_boards)
