"""How well the grader grades."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from boards.batch import ClimbBatch, Floats, Ints
from boards.geometry import moves
from boards.grades import EASIEST, STEPS, font, nearest_steps
from boards.oddities import oddities
from inference.grader import Estimates
from inference.models import Models
from training.dataset import BoardData, Rows
from training.evaluation.judges import LinearGrader
from training.evaluation.tables import Figures

FEWEST_ROWS = 20
CLEAR_DIFFERENCE = 0.5


@dataclass(frozen=True)
class Graded:
    rows: Rows
    estimates: Estimates


def as_shown(models: Models, batch: ClimbBatch, angles: Ints) -> Estimates:
    """With the range widened for odd climbs, as an answer has it."""
    odd = oddities(batch, moves(batch), angles, models.facts(batch.board).norms)
    return models.grader.estimate(batch, angles, odd.widening)


def agreement(predicted: Floats, true: Floats) -> Figures:
    """KL is of the predicted from the true distribution of grades, with half a count added."""
    steps = [nearest_steps(grades) for grades in (true, predicted)]
    real, ours = (np.bincount(each - EASIEST, minlength=len(STEPS)) + 0.5 for each in steps)
    return {
        "Error": float(np.abs(predicted - true).mean()),
        "Exact %": float(np.mean(steps[0] == steps[1])),
        "KL": float(real @ np.log(real / ours) / real.sum()),
    }


def board_figures(models: Models, data: BoardData, graded: Graded) -> Figures:
    rows, found = graded.rows, graded.estimates
    true, batch = rows.difficulty, rows.batch
    figures = {"Rows #": float(len(rows))} | agreement(found.difficulty, true)
    figures["In range %"] = float(np.mean((found.low <= true) & (true <= found.high)))
    figures["Linear error"] = float(
        np.abs(LinearGrader(data.train).predict(batch, rows.angle) - true).mean()
    )
    if data.board.grid:
        unmarked = as_shown(models, batch.without_roles(), rows.angle).difficulty
        figures["Error without roles"] = float(np.abs(unmarked - true).mean())
        figures["Shift without roles"] = float((unmarked - found.difficulty).mean())
    return figures


def bias_by_grade(graded: Sequence[Graded]) -> dict[str, Figures]:
    """By true grade, any estimate leans to the middle. By estimated grade, it should not lean."""
    true = np.concatenate([each.rows.difficulty for each in graded])
    predicted = np.concatenate([each.estimates.difficulty for each in graded])
    rows: dict[str, Figures] = defaultdict(dict)
    for name, grades in (("true", true), ("estimated", predicted)):
        for step in STEPS:
            if (chosen := nearest_steps(grades) == step).sum() >= FEWEST_ROWS:
                rows[font(step)][f"Rows with this {name} grade #"] = float(chosen.sum())
                rows[font(step)][f"Bias by {name} grade"] = float((predicted - true)[chosen].mean())
    return rows


def one_hold_changes(models: Models, data: Sequence[BoardData]) -> dict[str, Figures]:
    """On real pairs that differ by one hold and by half a step, one of them in `val`."""
    found: dict[str, list[bool]] = defaultdict(list)
    for each in data:
        val = each.val.scored
        rows = Rows.joined([val, each.train.scored])
        if not (pairs := _neighbours(rows, len(val))):
            continue
        first, second = np.array(pairs).T
        before, after = (
            models.grader.estimate(rows[side].batch, rows.angle[side]).smooth
            for side in (first, second)
        )
        real, ours = rows.difficulty[second] - rows.difficulty[first], after - before
        lengths = rows.distinct.lengths[rows.climb]
        added, clear = lengths[second] > lengths[first], np.abs(real) >= CLEAR_DIFFERENCE
        kinds = {
            "A hold added or dropped": added,
            "The same, where Cruxbot would suggest it": added & (ours <= -0.05),
            "A hold swapped for another": ~added,
        }
        for name, chosen in kinds.items():
            found[name] += (np.sign(real) == np.sign(ours))[chosen & clear].tolist()
    return {
        name: {"Pairs #": len(right), "Right way %": float(np.mean(right))}
        for name, right in found.items()
        if right
    }


def _neighbours(rows: Rows, val_rows: int) -> list[tuple[int, int]]:
    """(row, row): the second has one hold more, or one hold in place of another."""
    holds = [climb.holds for climb in rows.distinct.climbs()]
    keys = [
        (angle, holds[climb])
        for angle, climb in zip(rows.angle.tolist(), rows.climb.tolist(), strict=True)
    ]
    less_one = defaultdict(list)
    for row, (angle, lit) in enumerate(keys):
        for dropped in range(len(lit)):
            less_one[angle, lit[:dropped] + lit[dropped + 1 :]].append(row)
    pairs = [(row, longer) for row, key in enumerate(keys) for longer in less_one.get(key, ())]
    pairs += [pair for group in less_one.values() for pair in combinations(group, 2)]
    return [(a, b) for a, b in pairs if min(a, b) < val_rows and keys[a] != keys[b]]
