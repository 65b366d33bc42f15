"""Keeps the bot's own requests under Discord's overall limit, and retries those that fail."""

import asyncio
from collections.abc import Awaitable, Callable

import aiohttp
import discord
from aiolimiter import AsyncLimiter

# Bursts of 6 and 40 a second stay under the 50 a second that Discord allows.
BURST, PER_SECOND = 6, 40
RETRY_SECONDS = (0.5, 2.0)
PASSING_FAULTS = (discord.DiscordServerError, aiohttp.ClientError, OSError)
FAULTS = (discord.HTTPException, *PASSING_FAULTS)


class Pacer:
    """discord.py only reacts to that limit after a 429, and too many of those ban the address."""

    def __init__(self) -> None:
        self._limiter = AsyncLimiter(BURST, BURST / PER_SECOND)

    async def once[Result](self, request: Callable[[], Awaitable[Result]]) -> Result:
        await self._limiter.acquire()
        return await request()

    async def __call__[Result](self, request: Callable[[], Awaitable[Result]]) -> Result:
        """For requests that are safe to repeat."""
        return await retrying(lambda: self.once(request))


async def retrying[Result](attempt: Callable[[], Awaitable[Result]]) -> Result:
    for pause in RETRY_SECONDS:
        try:
            return await attempt()
        except PASSING_FAULTS:
            await asyncio.sleep(pause)
    return await attempt()
