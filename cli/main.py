"""The command's entry point, and the one place where errors become a sentence."""

import io
import sqlite3
import sys
from typing import Any

import click

from boards.errors import UserError
from cli import catalogue, climbs, models, operation


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (UserError, OSError, sqlite3.Error) as error:
            raise click.ClickException(str(error)) from error
        except ModuleNotFoundError as error:
            hint = "training needs the `train` extra: pip install '.[train]'"
            raise click.ClickException(f"{error}; {hint}.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cruxbot")
def main() -> None:
    """Grades and sets climbs on the Kilter Board, MoonBoard and Tension Board."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every climb's name


for module in (climbs, catalogue, models, operation):
    for command in module.COMMANDS:
        main.add_command(command)
