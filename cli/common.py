"""Options and set-up that several commands share."""

import gc
from pathlib import Path

import click

lazy from services.engine import Engine, use_one_thread
lazy from services.settings import load_settings

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
INPUT_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)

board_option = click.option("--board", metavar="B", help="A board, as `cruxbot boards` lists them.")
angle_option = click.option("--angle", metavar="A", help="Degrees past vertical; 40 if left out.")
size_option = click.option(
    "--size", metavar="ID", help="A wall size, as `cruxbot boards` lists them."
)
json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object per line.")
image_option = click.option("--image", type=OUTPUT_FILE, help="Draw the answer into this PNG file.")


def start_engine() -> Engine:
    """Starts sooner if it is the first to import torch, which the collector then leaves alone."""
    gc.disable()
    use_one_thread()  # its first use imports torch, so it must come before the freeze
    gc.freeze()
    gc.enable()
    return Engine(load_settings())
