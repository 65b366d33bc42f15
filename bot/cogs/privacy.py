"""`/privacy`, and keeping track of the servers that have removed the bot."""

import gzip
import io
import time

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.cards import button, text_card, view_of
from bot.replies import defer
from bot.routing import Handler
from db import clubs, erasure
from services import privacy

PLAIN_BYTES = 8 * 2**20


class Privacy(commands.Cog):
    def __init__(self, app: App, client: discord.Client) -> None:
        self.app, self.client = app, client
        self.handlers: dict[str, Handler] = {
            "download": self._download,
            "erase": self._ask_to_erase,
            "erase-now": self._erase,
        }

    @app_commands.command(description="What Cruxbot stores; download or erase your data")
    async def privacy(self, interaction: discord.Interaction) -> None:
        contact = self.app.settings.contact or "ask this server's admins who runs the bot"
        card = text_card("Privacy", [*privacy.NOTICE, f"**Full policy and problems:** {contact}"])
        card.items = [button("Download my data", "download"), button("Erase my data", "erase")]
        await interaction.response.send_message(**card.parts(), ephemeral=True)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await clubs.mark_removed(self.app.db, [guild.id], time.time())

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await clubs.mark_removed(self.app.db, [guild.id], None)

    async def sweep(self) -> None:
        """Notices removals during downtime. A server in an outage is still listed, so it stays."""
        db = self.app.db
        known = await clubs.guild_ids(db)
        if self.client.is_ready():
            present = {guild.id for guild in self.client.guilds}
            await clubs.mark_removed(db, known & present, None)
            await clubs.mark_removed(db, known - present, time.time())
        await privacy.erase_expired(db)

    async def _download(self, interaction: discord.Interaction, _: str) -> None:
        self.app.workers.admit(interaction.user.id)
        await defer(interaction, private=True)
        await self.app.ledger.flush()
        content, name = (
            await privacy.download(self.app.db, interaction.user.id),
            "cruxbot-data.json",
        )
        if len(content) > PLAIN_BYTES:
            content, name = gzip.compress(content, 1), f"{name}.gz"
        await interaction.edit_original_response(
            attachments=[discord.File(io.BytesIO(content), name)]
        )

    async def _ask_to_erase(self, interaction: discord.Interaction, _: str) -> None:
        await interaction.response.send_message(
            "Erase your votes, sends and settings in every server? This cannot be undone.",
            view=view_of([button("Yes, erase my data", "erase-now")]),
            ephemeral=True,
        )

    async def _erase(self, interaction: discord.Interaction, _: str) -> None:
        self.app.workers.admit(interaction.user.id)
        await defer(interaction, private=True)
        await self.app.ledger.flush()
        voted_on = await erasure.erase_member(self.app.db, interaction.user.id, time.time())
        self.app.ledger.changed |= voted_on
        await interaction.edit_original_response(
            content="Your data is erased. Reactions that you add from now on count again."
        )
