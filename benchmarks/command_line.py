"""Times the grader alone, and whole commands.

python -m benchmarks.command_line
"""

import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import fresh_climbs, machine, seconds_each
from boards.batch import ClimbBatch
from boards.registry import find_board
from inference.models import Models
from services.engine import use_one_thread
from training.evaluation.tables import table

ROWS = (5_000, 50_000)


def command_seconds(folder: str, *arguments: str, repeats: int = 3) -> float:
    def once(_: int) -> None:
        environment = os.environ | {"CRUXBOT_DATA_DIR": folder}
        done = subprocess.run(
            [sys.executable, "-m", "cli", *arguments], capture_output=True, env=environment
        )
        if done.returncode not in (0, 2):  # 2 is a usage error, which is timed too
            raise RuntimeError(done.stderr.decode())

    return median(seconds_each(once, range(repeats)))


def main() -> None:
    use_one_thread()
    grader, rows = Models().grader, {}
    with TemporaryDirectory() as folder:
        for board in map(find_board, ("kilter-original", "moon-2016")):
            climbs = fresh_climbs(board)
            batches = [ClimbBatch.of(board, [climb]) for climb in climbs[:300]]
            figures = {
                "Model, one climb ms": 1000
                * median(seconds_each(lambda b: grader.smooth(b, 40), batches))
            }
            options = ("--board", board.name, "--json")
            figures["grade ms"] = 1000 * command_seconds(
                folder, "grade", climbs[0].frames, *options
            )
            figures["set ms"] = 1000 * command_seconds(folder, "set", *options)
            for count in ROWS:
                path = Path(folder) / "climbs.csv"
                path.write_text(
                    "frames,angle\n"
                    + "".join(f"{c.frames},40\n" for c in islice(cycle(climbs), count))
                )
                whole = command_seconds(folder, "grade", "--csv", str(path), *options, repeats=1)
                figures[f"--csv of {count:,}, climbs a second with start-up #"] = count / whole
            rows[board.name] = figures
        quick = [1000 * command_seconds(folder, each) for each in ("--help", "grade")]
    print(f"{machine()}. --help takes {quick[0]:.0f} ms, and a usage error {quick[1]:.0f} ms.")
    print(table("Command line", "Board", rows))


if __name__ == "__main__":
    main()
