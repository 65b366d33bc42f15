"""Counts work that has begun, so that something else can wait for it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


class Pending:
    def __init__(self) -> None:
        self._begun: set[asyncio.Future[None]] = set()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        self._begun.add(done := asyncio.get_running_loop().create_future())
        try:
            yield
        finally:
            self._begun.remove(done)
            done.set_result(None)

    async def wait(self, seconds: float | None = None) -> None:
        """For what has begun by now, not for what begins later."""
        if self._begun:
            await asyncio.wait(self._begun, timeout=seconds)
