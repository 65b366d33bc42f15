"""Runs the evaluations that were asked for, and gives their tables as they finish."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from boards.errors import UserError
from inference.models import GENERATORS, Models
from inference.setter import Manner
from training.dataset import SCORED_ASCENTS, BoardData
from training.evaluation import grading, paper, plots
from training.evaluation.setting import Trial
from training.evaluation.tables import Figures, table

PARTS = ("grader", "paper", *GENERATORS, "styles")
FEWEST_CLIMBS = 10
PAPER_BOARD = "moon-2016"


def report(
    models: Models, data: Sequence[BoardData], parts: Collection[str], climbs: int, folder: Path
) -> Iterator[str]:
    scored = [each for each in data if len(each.val.scored) >= FEWEST_CLIMBS and len(each.train)]
    if not scored:
        raise UserError(
            f"No board has {FEWEST_CLIMBS} `val` rows with {SCORED_ASCENTS} or more ascents."
        )
    if left_out := [each.board.name for each in data if not any(each is kept for kept in scored)]:
        yield f"Too few `val` rows to score: {', '.join(left_out)}."
    folder.mkdir(parents=True, exist_ok=True)
    if "grader" in parts:
        yield from _grader(models, scored, folder)
    for each in scored if "paper" in parts else ():
        if each.board.name == PAPER_BOARD and each.board.grid and len(each.no_roles_val):
            title = f"{each.board.title} without roles"
            yield table(title, "Model", paper.compare(models, each, each.board.grid))
    trials = [Trial(models, each, climbs) for each in scored]
    for model in GENERATORS:
        if model in parts:
            yield from generator_tables(trials, Manner(model), folder)
    if "styles" in parts:
        yield style_table(trials, max(climbs // 40, 2))


def _grader(models: Models, data: Sequence[BoardData], folder: Path) -> Iterator[str]:
    scored = [each.val.scored for each in data]
    graded = [
        grading.Graded(rows, grading.as_shown(models, rows.batch, rows.angle)) for rows in scored
    ]
    figures = {
        d.board.name: grading.board_figures(models, d, g) for d, g in zip(data, graded, strict=True)
    }
    yield table("Grader", "Board", figures, with_mean=True)
    yield table("Bias, all boards together", "Grade", grading.bias_by_grade(graded))
    yield table(
        "Climbs that differ by one hold", "Difference", grading.one_hold_changes(models, data)
    )
    plots.plot_confusion(graded, folder / "confusion.png")
    plots.plot_calibration(graded, folder / "calibration.png")


def generator_tables(trials: Sequence[Trial], manner: Manner, folder: Path) -> Iterator[str]:
    figures: dict[str, Figures] = {}
    misses: dict[str, list[float]] = defaultdict(list)
    for trial in tqdm(trials, manner.model, unit="board"):
        if len(trial.real) < FEWEST_CLIMBS:
            continue
        name, ours = trial.data.board.name, trial.generate(manner, trial.real)
        figures[name] = trial.figures(manner, ours)
        plots.contact_sheet(trial.real, ours, manner.model, folder / f"{manner.model}-{name}.png")
        missed = trial.misses(ours, trial.real)
        for label, chosen in trial.extremes().items():
            misses[label] += missed[chosen].tolist()
    yield table(manner.model.upper(), "Board", figures, with_mean=True)
    extremes = {
        label: {
            "Climbs #": len(each),
            "Miss in steps": float(np.abs(each).mean()),
            "Bias": float(np.mean(each)),
        }
        for label, each in misses.items()
        if each
    }
    yield table(f"{manner.model.upper()} at the extremes", "Request", extremes)


def style_table(trials: Sequence[Trial], count: int) -> str:
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for trial in tqdm(trials, "styles", unit="board"):
        for model in ("gpt", "ddpm"):
            for style, figures in trial.style_figures(Manner(model), count).items():
                for name, value in figures.items():
                    found[style.label][name].append(value)
    means = {
        style: {name: float(np.mean(v)) for name, v in columns.items()}
        for style, columns in found.items()
    }
    return table("Styles, mean over boards", "Style", means)
