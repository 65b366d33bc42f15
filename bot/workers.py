"""Runs model and picture work off the event loop, behind a bounded and fair queue."""

import asyncio
import heapq
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from cachetools import TTLCache

from boards.errors import UserError

MOST_WAITING = 500
MOST_PER_MEMBER = 20


class Workers:
    """One thread: a second would only fight it for the interpreter. A member's first request goes
    before anyone's second, so nobody can starve the rest."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._thread = ThreadPoolExecutor(1, "cruxbot-models")
        self._recent: TTLCache[int, deque[float]] = TTLCache(100_000, 60)
        self._in_hand = Counter[int]()
        self._turns: list[tuple[int, int, asyncio.Future[None]]] = []
        self._order = count()
        self._running = False
        self.refusing = False

    def admit(self, member: int) -> None:
        """Counts a request against the member's limits, or refuses it."""
        now = time.monotonic()
        recent = self._recent.get(member) or deque(maxlen=self._per_minute)
        if self.refusing:
            raise UserError("Cruxbot is restarting; please try again in a minute.")
        if self._in_hand[member] >= MOST_PER_MEMBER or (
            len(recent) == self._per_minute and now - recent[0] < 60
        ):
            raise UserError(
                "That is a lot of requests at once; shake out, and try again in a moment."
            )
        if self._in_hand.total() >= MOST_WAITING:
            raise UserError("Cruxbot is very busy right now; please try again in a moment.")
        recent.append(now)
        self._recent[member] = recent

    def submit[Result](self, member: int, work: Callable[[], Result]) -> asyncio.Task[Result]:
        """Refuses at once, or starts the work."""
        self.admit(member)
        self._in_hand[member] += 1
        task = asyncio.create_task(self._run(self._in_hand[member], work))
        task.add_done_callback(lambda _: self._leave(member))
        return task

    async def in_background[Result](self, work: Callable[[], Result]) -> Result:
        return await self._run(2, work)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _leave(self, member: int) -> None:
        self._in_hand[member] -= 1
        if not self._in_hand[member]:
            del self._in_hand[member]

    async def _run[Result](self, rank: int, work: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[None] = loop.create_future()
        heapq.heappush(self._turns, (rank, next(self._order), turn))
        self._grant()
        try:
            await turn
            return await loop.run_in_executor(self._thread, work)
        finally:
            if not turn.cancelled():
                self._running = False
                self._grant()

    def _grant(self) -> None:
        while self._turns and not self._running:
            *_, turn = heapq.heappop(self._turns)
            if not turn.cancelled():
                self._running = True
                turn.set_result(None)
