"""Plots of the grader's errors, and contact sheets of generated climbs beside real ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boards.batch import ClimbBatch
from boards.grades import EASIEST, STEPS, both_scales, font, nearest_steps
from renderer.palette import png
from renderer.sheets import draw_sheet
from renderer.wall import Caption, draw_climb
from training.dataset import Rows
from training.evaluation.grading import Graded

COLUMNS = 4
SHEET_PAIRS = 8


def plot_confusion(graded: Sequence[Graded], path: Path) -> None:
    figure, panels = _panels(graded, "True grade", "Estimated grade")
    edges = np.arange(EASIEST - 0.5, STEPS.stop)
    for axes, each in zip(panels, graded, strict=True):
        axes.hist2d(
            each.rows.steps,
            nearest_steps(each.estimates.difficulty),
            edges,
            cmap="Blues",
            norm="log",
        )
        axes.axline((EASIEST, EASIEST), slope=1, color="black", linewidth=0.5)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(STEPS[::4], [font(step) for step in STEPS[::4]])
    figure.savefig(path, dpi=80)


def plot_calibration(graded: Sequence[Graded], path: Path) -> None:
    figure, panels = _panels(graded, "Stated chance of a grade or easier", "How often it was")
    for axes, each in zip(panels, graded, strict=True):
        stated = each.estimates.probabilities.cumsum(1).ravel()
        happened = (each.rows.steps[:, None] <= np.array(STEPS)).ravel()
        bins = (10 * stated).astype(int).clip(0, 9)
        counts = np.bincount(bins)
        axes.plot(
            *(np.bincount(bins, v)[counts > 0] / counts[counts > 0] for v in (stated, happened)),
            "o-",
        )
        axes.axline((0, 0), slope=1, color="black", linewidth=0.5)
    figure.savefig(path, dpi=80)


def contact_sheet(real: Rows, ours: ClimbBatch, model: str, path: Path) -> None:
    """Pairs at the same grade and angle, from easy to hard."""
    board, pictures = real.board, []
    for row in real.steps.argsort()[
        np.linspace(0, len(real) - 1, SHEET_PAIRS + 2).astype(int)[1:-1]
    ]:
        angle = int(real.angle[row])
        for climbs, source in ((real.batch, "real"), (ours, model)):
            caption = Caption(both_scales(real.steps[row], board), source, f"{angle}°")
            pictures.append(draw_climb(climbs.climb(row), board.default_wall, angle, caption))
    path.write_bytes(png(draw_sheet(pictures)))


def _panels(graded: Sequence[Graded], across: str, up: str) -> tuple[Figure, list[Axes]]:
    columns, rows = min(len(graded), COLUMNS), -(-len(graded) // COLUMNS)
    figure = Figure((3.2 * columns + 0.5, 3.2 * rows), layout="constrained")
    figure.supxlabel(across)
    figure.supylabel(up)
    titles = [each.rows.board.name for each in graded]
    return figure, [
        figure.add_subplot(rows, columns, n, title=title) for n, title in enumerate(titles, 1)
    ]
