"""The Discord client, and how its parts are put together."""

import asyncio
import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.cogs.buttons import Buttons
from bot.cogs.club import Club
from bot.cogs.daily import Daily
from bot.cogs.finding import Finding
from bot.cogs.grading import Grading
from bot.cogs.info import Info
from bot.cogs.mine import Mine
from bot.cogs.privacy import Privacy
from bot.cogs.setting import Setting
from bot.cogs.setup import Setup
from bot.cogs.votes import Votes
from bot.pacing import pacer
from bot.permissions import FOR_THREADS, NEEDED
from bot.postman import Postman
from bot.reconciling import reconcile
from bot.replies import report_error
from bot.routing import route

log = logging.getLogger(__name__)

GUILDS_PER_SHARD = 1000


class _Tree(app_commands.CommandTree[discord.Client]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        await report_error(interaction, error)


class Cruxbot(commands.AutoShardedBot):
    def __init__(self, app: App) -> None:
        super().__init__(
            (),
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True, guild_reactions=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            http_trace=pacer(),
            max_messages=None,
            shard_count=1,
        )
        self.app = app
        self.postman = Postman(app, self)
        self.votes, self.privacy = Votes(app, self), Privacy(app, self)
        self._buttons, self._finding = Buttons(app), Finding(app)
        self._clicks = self._buttons.handlers | self._finding.handlers | self.privacy.handlers
        self._catching_up: asyncio.Task[None] | None = None

    async def add_commands(self) -> None:
        app, grading = self.app, Grading(self.app)
        for cog in (
            *(grading, Setting(app), self._finding, Club(app), Mine(app)),
            *(Setup(app, self.postman), Daily(app, self.postman)),
            *(self.privacy, Info(app), self.votes),
        ):
            await self.add_cog(cog)
        self.tree.add_command(grading.menu)

    async def setup_hook(self) -> None:
        await self.add_commands()
        await self.tree.sync()
        guilds = self.application.approximate_guild_count if self.application else 0
        self.shard_count = 1 + (guilds or 0) // GUILDS_PER_SHARD
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=NEEDED | FOR_THREADS)
        log.info("Invite the bot with %s", invite)

    async def on_ready(self) -> None:
        """Also after a new session, in which Discord replays nothing that was missed."""
        log.info("Ready in %d servers.", len(self.guilds))
        earlier, self._catching_up = self._catching_up, asyncio.current_task()
        await _cancel(earlier)
        await self.privacy.sweep()
        await self.postman.tick()
        await reconcile(self.app, self)

    async def on_shard_ready(self, _: int) -> None:
        """With several shards, a new session of one of them does not fire `on_ready`."""
        if self.is_ready() and len(self.shards) > 1:
            await self.on_ready()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await route(interaction, self._clicks)

    async def close(self) -> None:
        await _cancel(self._catching_up)
        await self.postman.stop()
        await super().close()


async def _cancel(task: asyncio.Task[None] | None) -> None:
    if task and task.cancel():
        await asyncio.wait([task])
