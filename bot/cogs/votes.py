"""Reactions as they happen, and what follows from them: the consensus and the calibration."""

import logging
import time
from functools import partial

import discord
from discord.ext import commands

from boards.registry import find_board
from bot.app import App
from bot.pacing import FAULTS, retrying
from db import posts, votes
from db.posts import Post
from db.reactions import Action, Change
from services.profiles import load_profile
from services.voting import consensus, kind_of, recalibrate

log = logging.getLogger(__name__)


class Votes(commands.Cog):
    def __init__(self, app: App, client: discord.Client) -> None:
        self.app, self.client = app, client

    @commands.Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if not (event.member and event.member.bot):
            await self._record(Action.ADD, event)

    @commands.Cog.listener()
    async def on_raw_reaction_remove(self, event: discord.RawReactionActionEvent) -> None:
        await self._record(Action.REMOVE, event)

    @commands.Cog.listener()
    async def on_raw_reaction_clear(self, event: discord.RawReactionClearEvent) -> None:
        await self.app.ledger.record(Change(Action.CLEAR, event.message_id))

    @commands.Cog.listener()
    async def on_raw_reaction_clear_emoji(self, event: discord.RawReactionClearEmojiEvent) -> None:
        await self.app.ledger.record(
            Change(Action.CLEAR_EMOJI, event.message_id, emoji=str(event.emoji))
        )

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await posts.mark_deleted(self.app.db, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await posts.mark_deleted(self.app.db, event.message_ids)

    async def follow_up(self) -> None:
        """Runs every few seconds, so that a burst of votes costs one edit."""
        db, ledger = self.app.db, self.app.ledger
        await ledger.flush()
        changed, ledger.changed = ledger.changed, set()
        voted = [post for each in changed if (post := await posts.by_message(db, each))]
        for guild_id, board in {(post.guild_id, post.board) for post in voted}:
            await recalibrate(db, guild_id, board)
        for post in voted:
            await self._show_consensus(post)

    async def _record(self, action: Action, event: discord.RawReactionActionEvent) -> None:
        emoji, own_id = str(event.emoji), self.client.user and self.client.user.id
        if (kind := kind_of(emoji)) and event.user_id != own_id:
            change = Change(
                action, event.message_id, event.user_id, emoji, event.burst, kind, time.time()
            )
            await self.app.ledger.record(change)

    async def _show_consensus(self, post: Post) -> None:
        db = self.app.db
        climb_votes = await votes.on_climb(db, post.guild_id, post.climb_id)
        line = consensus(
            climb_votes, find_board(post.board), (await load_profile(db, post.guild_id)).scale
        )
        if line == post.consensus:
            return
        message = self.client.get_partial_messageable(post.channel_id).get_partial_message(
            post.message_id or 0
        )
        try:
            await retrying(partial(message.edit, content=f"{post.lead}\n{line}".strip() or None))
        except discord.NotFound:
            await posts.mark_deleted(db, [message.id])
        except FAULTS as error:
            log.warning("Could not show a consensus: %s", error)
        else:
            await posts.save_consensus(db, post.id, line)
