"""The commands that train, score and fine-tune the models."""

from pathlib import Path
lazy import asyncio

import click

from cli.common import INPUT_FOLDER, OUTPUT_FOLDER, start_engine
lazy from boards.registry import find_board
lazy from inference.models import Models
lazy from services import learning
lazy from services.engine import use_one_thread
lazy from services.settings import load_settings
lazy from training import pipeline
lazy from training.dataset import BoardData, read_folder
lazy from training.evaluation import report

_data_argument = click.argument("data", type=INPUT_FOLDER, required=False)
_catalogue_option = click.option(
    "--catalogue", is_flag=True, help="Use the catalogue instead of a DATA folder."
)
_boards_option = click.option(
    "--board", "boards", metavar="B", multiple=True, help="Repeat for several; all if left out."
)


@click.command()
@_data_argument
@_catalogue_option
@_boards_option
@click.option(
    "--out", type=OUTPUT_FOLDER, required=True, help="The folder for weights and checkpoints."
)
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["grader", "facts", "planner", "gpt", "ddpm", "vae"]),
    help="Repeat for several; all if left out.",
)
@click.option("--epochs", type=click.IntRange(1), help="For every network, instead of its own.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Seeds the whole run.")
@click.option(
    "--compile", "compiled", is_flag=True, help="A faster grader run; needs a C++ compiler."
)
def train(
    data: Path | None,
    catalogue: bool,
    boards: tuple[str, ...],
    out: Path,
    only: tuple[str, ...],
    epochs: int | None,
    seed: int,
    compiled: bool,
) -> None:
    """Train the models on the `train` split. Run it again to resume.

    \b
    cruxbot train data --out runs/mine
    """
    climbs = _read(data, catalogue, boards)
    pipeline.TrainingRun(climbs, out, epochs, seed, compiled).train(only or pipeline.PARTS)
    click.echo(f"The weights are in {out}. Set CRUXBOT_WEIGHTS_DIR to use them.")


@click.command()
@_data_argument
@_catalogue_option
@_boards_option
@click.option("--weights", type=INPUT_FOLDER, help="A folder of weights; those in use if left out.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(["grader", "paper", "gpt", "ddpm", "vae", "styles"]),
    help="Repeat for several; all if left out.",
)
@click.option(
    "--climbs",
    type=click.IntRange(20),
    default=400,
    show_default=True,
    help="Climbs to set per board.",
)
@click.option(
    "--plots",
    type=OUTPUT_FOLDER,
    default="runs/plots",
    show_default=True,
    help="The folder for plots and contact sheets.",
)
def evaluate(
    data: Path | None,
    catalogue: bool,
    boards: tuple[str, ...],
    weights: Path | None,
    only: tuple[str, ...],
    climbs: int,
    plots: Path,
) -> None:
    """Score the models on the `val` split, as Markdown tables.

    \b
    cruxbot evaluate data --only grader
    """
    board_data = _read(data, catalogue, boards)
    models = Models(weights) if weights else start_engine().models
    for table in report.report(models, board_data, only or report.PARTS, climbs, plots):
        click.echo(table + "\n")


@click.command()
def finetune() -> None:
    """Learn from members' votes, and adopt what does better. A running bot takes it up.

    \b
    cruxbot finetune
    """
    use_one_thread()
    for line in asyncio.run(learning.finetune(load_settings())):
        click.echo(line)


@click.command()
def rollback() -> None:
    """Go back to the weights from before the last fine-tuning.

    \b
    cruxbot rollback
    """
    click.echo(learning.roll_back(load_settings()))


def _read(data: Path | None, catalogue: bool, names: tuple[str, ...]) -> list[BoardData]:
    if bool(data) == catalogue:
        raise click.UsageError("Give either a DATA folder or --catalogue.")
    boards = list(dict.fromkeys(map(find_board, names)))
    return read_folder(data, boards) if data else learning.catalogue_data(load_settings(), boards)


COMMANDS = (train, evaluate, finetune, rollback)
