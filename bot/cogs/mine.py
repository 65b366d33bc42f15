"""`/my`: a member's own wall and scale."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App, guild_of
from bot.cards import text_card
from bot.club_cards import profile_lines
from bot.options import (
    WALL_OPTIONS,
    AngleOption,
    BoardOption,
    ScaleName,
    SetsOption,
    SizeOption,
    describe,
)
from db import clubs
from services.profiles import HomeWall, save_wall


class Mine(commands.GroupCog, group_name="my", group_description="Your own wall and grade scale"):
    def __init__(self, app: App) -> None:
        self.app = app

    @app_commands.command(description="Use your own wall instead of the club's")
    @WALL_OPTIONS
    async def wall(
        self,
        interaction: discord.Interaction,
        board: BoardOption,
        size: SizeOption | None = None,
        sets: SetsOption | None = None,
        angle: AngleOption | None = None,
        fixed: bool = False,
        main: bool = True,
    ) -> None:
        home = HomeWall.read(board, size, sets, angle, fixed)
        await save_wall(self.app.db, guild_of(interaction), interaction.user.id, home, main)
        await self._show(interaction)

    @app_commands.command(description="Whether you read grades in Font or V")
    @describe(scale="The scale that comes first")
    async def scale(self, interaction: discord.Interaction, scale: ScaleName) -> None:
        await clubs.save_scale(self.app.db, guild_of(interaction), interaction.user.id, scale)
        await self._show(interaction)

    @app_commands.command(description="Go back to the club's wall and scale")
    async def reset(self, interaction: discord.Interaction) -> None:
        await clubs.remove_walls(self.app.db, guild_of(interaction), interaction.user.id, None)
        await clubs.save_scale(self.app.db, guild_of(interaction), interaction.user.id, None)
        await self._show(interaction)

    async def _show(self, interaction: discord.Interaction) -> None:
        lines = profile_lines(await self.app.profile(interaction), "None; add one with `/my wall`.")
        await interaction.response.send_message(
            embed=text_card("Your settings", lines).embed, ephemeral=True
        )
