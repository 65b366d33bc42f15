"""Keeps the bot's own requests under Discord's overall limit, and retries those that fail."""

import asyncio
from collections.abc import Awaitable, Callable

import aiohttp
import discord
from aiolimiter import AsyncLimiter

# Bursts of 6 and 40 a second stay under the 50 a second that Discord allows.
BURST, PER_SECOND = 6, 40
EXEMPT_ROUTES = ("interactions", "webhooks")  # answers to interactions do not count
RETRY_SECONDS = (0.5, 2.0)
PASSING_FAULTS = (discord.DiscordServerError, aiohttp.ClientError, OSError)
FAULTS = (discord.HTTPException, *PASSING_FAULTS)


def pacer() -> aiohttp.TraceConfig:
    """discord.py only reacts to that limit after a 429, and too many of those ban the address.

    A request waits as it is sent, or those queued for a route, and retries, would leave in a bunch.
    """
    limiter = AsyncLimiter(BURST, BURST / PER_SECOND)

    async def wait(
        _session: object, _context: object, sent: aiohttp.TraceRequestStartParams
    ) -> None:
        if sent.url.path.startswith("/api/") and sent.url.parts[3] not in EXEMPT_ROUTES:
            await limiter.acquire()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(wait)
    return trace


async def retrying[Result](attempt: Callable[[], Awaitable[Result]]) -> Result:
    """For requests that are safe to repeat."""
    for pause in RETRY_SECONDS:
        try:
            return await attempt()
        except PASSING_FAULTS:
            await asyncio.sleep(pause)
    return await attempt()
