"""The club's standings: leaderboard, logbook, best-liked climbs and the week."""

import math
import time
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from boards.grades import Scale
from bot.app import App, guild_of
from bot.cards import text_card
from bot.club_cards import favourite_line, leaderboard_card, logbook_card, recap_card
from bot.options import describe
from bot.replies import defer, reply, work_and_reply
from db import votes
from services import daily
from services.calendar import DAY_SECONDS

Period = Literal["week", "month", "all time"]
DAYS = {"week": 7, "month": 30, "all time": 100 * 365}
SHOWN = 10


class Club(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app

    @app_commands.command(description="Who has sent the most")
    @describe(period="How far back to count")
    async def leaderboard(
        self, interaction: discord.Interaction, period: Period = "all time"
    ) -> None:
        scale = await self._begin(interaction)
        senders = await votes.senders(self.app.db, guild_of(interaction), _start_of(period), SHOWN)
        await reply(self.app, interaction, leaderboard_card(senders, period, scale))

    @app_commands.command(description="The club's best-liked climbs")
    @describe(period="How far back to count")
    async def best(self, interaction: discord.Interaction, period: Period = "all time") -> None:
        scale, guild_id = await self._begin(interaction), guild_of(interaction)
        found = await votes.favourites(self.app.db, guild_id, SHOWN, _start_of(period))
        lines = [
            f"{rank}. {favourite_line(each, guild_id, scale)}" for rank, each in enumerate(found, 1)
        ]
        card = text_card(f"Best liked: {period}", lines or ["No likes yet; react with 👍."])
        await reply(self.app, interaction, card)

    @app_commands.command(description="Your sends, and your grade pyramid")
    async def logbook(self, interaction: discord.Interaction) -> None:
        scale = await self._begin(interaction)
        own = await votes.of_member(self.app.db, guild_of(interaction), interaction.user.id)
        await work_and_reply(
            self.app, interaction, lambda: logbook_card([v for v in own if v.sent], scale)
        )

    @app_commands.command(description="The club's last seven days")
    async def recap(self, interaction: discord.Interaction) -> None:
        scale, guild_id = await self._begin(interaction), guild_of(interaction)
        week = await daily.recap(self.app.db, guild_id, _start_of("week"), math.inf)
        await reply(self.app, interaction, recap_card(week, guild_id, scale))

    async def _begin(self, interaction: discord.Interaction) -> Scale:
        self.app.workers.admit(interaction.user.id)
        await defer(interaction)
        return (await self.app.profile(interaction)).scale


def _start_of(period: str) -> float:
    return time.time() - DAYS[period] * DAY_SECONDS
