"""Times the real `cruxbot run`, from an interaction to its picture, beside the stand-ins.

python -m benchmarks.speed
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import stand_ins
from benchmarks.fake_discord import Exchange, FakeDiscord, Message
from benchmarks.running_bot import RunningBot, until
from benchmarks.timing import machine, seconds_each, spread
from boards.board import Board
from boards.grades import EASIEST, font
from boards.registry import all_boards
from inference.models import Models
from services.voting import EMOJI
from training.evaluation.tables import Figures, table

REPEATS = 15
BUTTONS = (
    "another:",
    "remix:harder",
    "mirror:",
    "detail:why",
    "detail:chances",
    "detail:angles",
    "making:",
    "felt:",
)
COMMANDS = (
    "workout",
    "map",
    "leaderboard",
    "logbook",
    "best",
    "recap",
    "help",
    "about",
    "privacy",
    "setup show",
)


class Timer:
    def __init__(self, fake: FakeDiscord) -> None:
        self.fake, self.users, self.rng = fake, count(1), random.Random(0)
        self.last = Message(0, 0)

    async def time(
        self, ask: Callable[[], Awaitable[Exchange]], repeats: int = REPEATS
    ) -> list[float]:
        times = []
        for _ in range(repeats):
            exchange = await ask()
            times.append(await exchange.answered - exchange.sent_at)
            if "embeds" not in exchange.message.body and "components" not in exchange.message.body:
                raise RuntimeError(f"A request was refused: {exchange.message.body}")
            if "crux:another" in str(exchange.message.body):
                self.last = exchange.message
                await until(lambda: len(self.last.reactions) == len(EMOJI))
        return times

    async def board(self, board: Board) -> dict[str, float]:
        """Median seconds, at grades and angles as often as they are really climbed."""
        counts = Models().facts(board).norms.grade_counts
        cells = {
            (angle, step): n for angle, row in counts.items() for step, n in enumerate(row, EASIEST)
        }
        climbs: list[str] = []

        async def set_climb(model: str) -> Exchange:
            ((angle, step),) = self.rng.choices(list(cells), list(cells.values()))
            exchange = await self.fake.slash(
                "set",
                next(self.users),
                0,
                board=board.name,
                grade=font(step),
                angle=angle,
                model=model,
            )
            await exchange.answered
            climbs.append(exchange.message.body["embeds"][0]["fields"][-1]["value"])
            return exchange

        times = {model: await self.time(partial(set_climb, model)) for model in ("gpt", "ddpm")}
        times["grade"] = await self.time(
            lambda: self.fake.slash(
                "grade",
                next(self.users),
                0,
                climb=climbs.pop(),
                board=board.name,
                angle=board.angles[0],
            )
        )
        return {name: median(each) for name, each in times.items()}

    async def others(self) -> dict[str, Figures]:
        fake, rows = self.fake, {}
        for model in ("vae", "gpt", "ddpm"):
            ask = partial(
                fake.slash, "set", next(self.users), 0, board="tension-2-mirror", model=model
            )
            rows[f"/set, {model}"] = spread(await self.time(ask, 5))
            post = self.last
            await fake.react(post, 1, "✅")
            for action in BUTTONS if model == "gpt" else ("making:",):
                click = partial(fake.click, post, f"crux:{action}", next(self.users))
                rows[f"Button {action.strip(':')}, {model}"] = spread(await self.time(click, 5))
        for name in COMMANDS:
            rows[f"/{name}"] = spread(await self.time(partial(fake.slash, name), 5))
        return rows


async def run(folder: Path) -> None:
    peers = (stand_ins.kilter_gpt(), stand_ins.beta_zero())

    def time_peers() -> list[float]:
        return [median(seconds_each(lambda work: work(), [peer] * 5)) for peer in peers]

    async with FakeDiscord() as fake, RunningBot(fake, folder) as bot:
        before = time_peers()
        timer = Timer(fake)
        found = {board.name: await timer.board(board) for board in all_boards()}
        others, megabytes = await timer.others(), bot.megabytes
        # The faster of the two timings is the harder to beat.
        gpt, ddpm = map(min, before, time_peers(), strict=True)
    rows = {
        name: {
            "/set gpt ms": 1000 * times["gpt"],
            "× KilterGPT": gpt / times["gpt"],
            "/set ddpm ms": 1000 * times["ddpm"],
            "× BetaZero": ddpm / times["ddpm"],
            "/grade ms": 1000 * times["grade"],
            "/grade × KilterGPT": gpt / times["grade"],
        }
        for name, times in found.items()
    }
    print(
        f"{machine()}. KilterGPT stand-in {1000 * gpt:.0f} ms, "
        f"BetaZero stand-in {1000 * ddpm:.0f} ms."
    )
    print(f"The bot's memory with all boards in use: {megabytes:.0f} MB.")
    print(table("Medians", "Board", rows), table("Everything else", "Request", others), sep="\n\n")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        asyncio.run(run(Path(temporary)))
