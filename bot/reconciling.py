"""Catches up on the reactions that came and went while the bot was away."""

import asyncio
import logging
import time
from functools import partial

import discord

from bot.app import App
from bot.pacing import FAULTS, retrying
from db import posts
from db.reactions import Action, Change
from services.calendar import DAY_SECONDS
from services.privacy import RECONCILED_DAYS
from services.voting import kind_of

log = logging.getLogger(__name__)

PAGE = 100
AT_ONCE = 3


async def reconcile(app: App, client: discord.Client) -> None:
    """Newest first. A post that cannot be fetched keeps the votes that it has."""
    recent = iter(await posts.recent_messages(app.db, time.time() - RECONCILED_DAYS * DAY_SECONDS))
    closed: set[int] = set()  # asking there again would only pile up refusals

    async def work_through() -> None:
        for guild_id, channel_id, message_id in recent:
            if channel_id in closed or client.get_guild(guild_id) is None:
                continue
            try:
                await reconcile_post(app, client, channel_id, message_id)
            except discord.NotFound:
                await posts.mark_deleted(app.db, [message_id])
            except discord.Forbidden:
                closed.add(channel_id)
            except FAULTS as error:
                log.warning("Could not reconcile a post: %s", error)

    await asyncio.gather(*(work_through() for _ in range(AT_ONCE)))
    log.info("Votes are reconciled.")


async def reconcile_post(
    app: App, client: discord.Client, channel_id: int, message_id: int
) -> None:
    channel = client.get_partial_messageable(channel_id)
    with app.ledger.watching(message_id) as since:
        message = await retrying(partial(channel.fetch_message, message_id))
        present = []
        for reaction in message.reactions:
            emoji = str(reaction.emoji)
            if not (kind := kind_of(emoji)):
                continue
            others = {
                False: reaction.count - reaction.burst_count - reaction.me,
                True: reaction.burst_count,
            }
            for burst in (burst for burst, count in others.items() if count > 0):
                present += [
                    Change(Action.ADD, message_id, user_id, emoji, burst, kind, time.time())
                    for user_id in await _members(client, reaction, burst)
                    if user_id != message.author.id
                ]
        await app.ledger.replace(message_id, present, since)


async def _members(client: discord.Client, reaction: discord.Reaction, burst: bool) -> list[int]:
    """`Reaction.users` would not retry a page, and would ask once more after the last page."""
    message, members, after = reaction.message, list[int](), None
    fetch = partial(
        client.http.get_reaction_users, message.channel.id, message.id, str(reaction.emoji), PAGE
    )
    while True:
        users = await retrying(partial(fetch, after, int(burst)))
        members += [int(user["id"]) for user in users if not user.get("bot")]
        if len(users) < PAGE:
            return members
        after = users[-1]["id"]
