"""Markdown tables of figures."""

from collections.abc import Mapping

import numpy as np

Figures = dict[str, float]  # by column; a name with % holds a share, and one with # a count


def table(title: str, corner: str, rows: Mapping[str, Figures], with_mean: bool = False) -> str:
    columns = list(dict.fromkeys(name for figures in rows.values() for name in figures))
    if with_mean:
        means = {
            c: float(np.mean([f[c] for f in rows.values() if c in f]))
            for c in columns
            if "#" not in c
        }
        rows = {**rows, "Mean": means}
    lines = [[corner, *(name.strip("%# ") for name in columns)], ["---"] * (1 + len(columns))]
    lines += [
        [label, *(_cell(name, figures) for name in columns)] for label, figures in rows.items()
    ]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(line)} |" for line in lines)])


def _cell(name: str, figures: Figures) -> str:
    if name not in figures:
        return ""
    marks = (("%", ".1%"), ("#", ",.0f"), (" ms", ",.1f"), ("×", ".1f"), ("", ".3f"))
    return format(figures[name], next(form for mark, form in marks if mark in name))
