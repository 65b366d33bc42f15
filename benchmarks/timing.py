"""What the benchmarks share: timers, inputs that nothing was tuned to, and the machine's name."""

import os
import platform
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from boards.board import Board
from boards.climb import Climb
from inference.models import Models
from training.evaluation.tables import Figures
from training.ordinary import ordinary_climbs


def seconds_each[Input](work: Callable[[Input], object], inputs: Iterable[Input]) -> list[float]:
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return times


def spread(seconds: Sequence[float]) -> Figures:
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    return {"Median ms": median, "95th percentile ms": slow}


def fresh_climbs(board: Board) -> list[Climb]:
    pool = ordinary_climbs(Models(), board)
    return pool[np.random.default_rng(0).permutation(len(pool))].climbs()


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
