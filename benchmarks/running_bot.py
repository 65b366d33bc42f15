"""The real `cruxbot run` in its own process, pointed at the fake Discord."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.fake_discord import FakeDiscord

TOKEN = "not.a.real.token"
_LAUNCH = """
import sys, discord, yarl
discord.http.Route.BASE = f"http://127.0.0.1:{sys.argv[1]}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{sys.argv[1]}/")
from cli.main import main
main(["run"])
"""


async def until[Found](condition: Callable[[], Found], seconds: float = 60) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        await asyncio.sleep(0.02)
    return found


async def schedule_daily(
    fake: FakeDiscord, guild: int, at: str = "00:00", ladder: bool = False
) -> None:
    """As an admin does it. At the usual time, today's post is due at once."""
    await (await fake.slash("setup wall", guild=guild, board="kilter-original")).answered
    options = {"time": at, "timezone": "UTC", "ladder": ladder, "recap": False}
    await (await fake.slash("setup daily", 1, guild, **options)).answered


class RunningBot:
    def __init__(self, fake: FakeDiscord, folder: Path, **settings: str) -> None:
        self._fake, self.folder = fake, folder
        self._environment = os.environ | {
            "DISCORD_TOKEN": TOKEN,
            "CRUXBOT_DATA_DIR": str(folder),
            "CRUXBOT_MANIFEST_URL": f"http://127.0.0.1:{fake.port}/no-manifest",
            **{f"CRUXBOT_{name.upper()}": value for name, value in settings.items()},
        }
        self.log = ""

    async def __aenter__(self) -> RunningBot:
        try:
            await self.restart()
        except BaseException:
            await self.stop(signal.SIGKILL)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop(signal.SIGKILL)

    async def restart(self) -> None:
        await self.start()
        await self.logged("Votes are reconciled")

    async def start(self) -> None:
        self.log = ""
        self.folder.mkdir(parents=True, exist_ok=True)
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _LAUNCH, str(self._fake.port)),
            env=self._environment,
            cwd=self.folder,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._read_log())

    async def logged(self, text: str, seconds: float = 90) -> None:
        await until(lambda: text in self.log or self._reader.done(), seconds)
        if text not in self.log:
            raise RuntimeError(f"The bot ended early:\n{self.log}")

    async def stop(self, number: signal.Signals | None = signal.SIGTERM) -> int:
        """Gives its exit status. None waits for it to end by itself."""
        if number and self.process.returncode is None:
            self.process.send_signal(number)
        await asyncio.wait_for(self._reader, 90)
        return await self.process.wait()

    @property
    def megabytes(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 1e6

    async def _read_log(self) -> None:
        while self.process.stdout and (chunk := await self.process.stdout.read(65536)):
            self.log += chunk.decode(errors="replace")
