"""`/setup` for the club's walls, scale and daily climb."""

from datetime import UTC, datetime
from typing import Any

import discord
from discord import app_commands

from boards.errors import UserError
from boards.grades import grade_range
from boards.registry import find_board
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
    ZoneOption,
    describe,
)
from bot.permissions import ForManagers, drawbacks, missing, obstacle
from bot.postman import Postman
from db import clubs, schedules
from db.schedules import Schedule
from services import calendar, daily
from services.profiles import HomeWall, Profile, load_profile, save_wall


@app_commands.default_permissions(manage_guild=True)
class Setup(ForManagers, group_name="setup", group_description="Set Cruxbot up for this club"):
    def __init__(self, app: App, postman: Postman) -> None:
        self.app, self.postman = app, postman

    @app_commands.command(description="The club's settings, and anything that is wrong with them")
    async def show(self, interaction: discord.Interaction) -> None:
        await self._show(interaction)

    @app_commands.command(description="Add or change one of the club's walls")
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
        await save_wall(self.app.db, guild_of(interaction), clubs.CLUB, home, main)
        await self._show(interaction)

    @app_commands.command(name="remove-wall", description="Remove one of the club's walls")
    @describe(board="The wall's board")
    async def remove_wall(self, interaction: discord.Interaction, board: BoardOption) -> None:
        await clubs.remove_walls(
            self.app.db, guild_of(interaction), clubs.CLUB, find_board(board).name
        )
        await self._show(interaction)

    @app_commands.command(description="Whether the club reads grades in Font or V")
    @describe(scale="The scale that comes first")
    async def scale(self, interaction: discord.Interaction, scale: ScaleName) -> None:
        await clubs.save_scale(self.app.db, guild_of(interaction), clubs.CLUB, scale)
        await self._show(interaction)

    @app_commands.command(
        description="Turn on or change the climb of the day; what you leave out stays"
    )
    @describe(
        channel="Where to post it; here if left out",
        time="The local time, such as 18:30",
        timezone="The club's time zone, such as Europe/Paris",
        weekdays="Such as mon-fri or tue, thu; every day if left out",
        grades="A range, such as 6a-7a or V3-V6",
        ladder="An easy, a middle and a hard climb",
        classics="Real climbs from the catalogue, where there is one",
        role="A role to ping",
        ping="False stops pinging the role",
        thread="Open a thread for beta",
        recap="Post a recap of the week on Mondays",
    )
    async def daily(
        self,
        interaction: discord.Interaction,
        channel: discord.TextChannel | None = None,
        time: str | None = None,
        timezone: ZoneOption | None = None,
        weekdays: str | None = None,
        grades: str | None = None,
        ladder: bool | None = None,
        classics: bool | None = None,
        role: discord.Role | None = None,
        ping: bool = True,
        thread: bool | None = None,
        recap: bool | None = None,
    ) -> None:
        db, guild_id, guild = self.app.db, guild_of(interaction), interaction.guild
        before = await schedules.schedule_of(db, guild_id)
        channel_id = (
            channel.id if channel else before.channel_id if before else interaction.channel_id
        )
        if not guild or not isinstance(guild.get_channel(channel_id or 0), discord.TextChannel):
            raise UserError("Choose a text channel for the climb of the day.")
        if role and role.is_default():
            raise UserError("Choose a role that members opt in to, not everyone.")
        profile = await load_profile(db, guild_id)
        schedule = daily.read_schedule(
            self.app.engine, profile, before, time, timezone, weekdays, grades
        )
        flags: dict[str, Any] = {
            "ladder": ladder,
            "classics": classics,
            "thread": thread,
            "recap": recap,
        }
        schedule = schedule._replace(
            guild_id=guild_id,
            channel_id=channel_id or 0,
            role_id=(role.id if role else schedule.role_id) if ping else None,
        )
        schedule = schedule._replace(**{k: v for k, v in flags.items() if v is not None})
        await schedules.save_schedule(db, schedule)
        await self._show(interaction)
        now = datetime.now(UTC)
        if slots := calendar.due_slots(schedule, now):
            self.postman.start(schedule, calendar.local_time(schedule, now).date(), slots)

    async def _show(self, interaction: discord.Interaction) -> None:
        guild_id = guild_of(interaction)
        profile = await load_profile(self.app.db, guild_id)
        lines = profile_lines(profile, "None yet; add one with `/setup wall`.")
        if schedule := await schedules.schedule_of(self.app.db, guild_id):
            lines += self._daily_lines(schedule, profile, interaction.guild)
        else:
            lines.append("**Climb of the day:** off; turn it on with `/setup daily`.")
        if lacking := missing(interaction.app_permissions):
            lines.append(f"⚠️ In this channel, Cruxbot lacks these permissions: {lacking}.")
        await interaction.response.send_message(
            embed=text_card("This club", lines).embed, ephemeral=True
        )

    def _daily_lines(
        self, schedule: Schedule, profile: Profile, guild: discord.Guild | None
    ) -> list[str]:
        board = profile.board(None, [])
        extras = {
            "a ladder of three": schedule.ladder,
            "real classics": schedule.classics,
            f"pings <@&{schedule.role_id}>": schedule.role_id,
            "a beta thread": schedule.thread,
            "a recap on Mondays": schedule.recap,
        }
        parts = [
            f"in <#{schedule.channel_id}>, {calendar.describe_times(schedule)}",
            grade_range(schedule.easiest, schedule.hardest, board, profile.scale),
            *(name for name, on in extras.items() if on),
        ]
        problems = (
            [obstacle(guild, schedule) or schedule.problem, *drawbacks(guild, schedule)]
            if guild
            else []
        )
        if schedule.classics and board not in self.app.engine.catalogues:
            problems.append(
                "There is no catalogue of this board, so new climbs stand in for classics."
            )
        state = "paused; " if schedule.paused else ""
        return [
            f"**Climb of the day:** {state}{'; '.join(parts)}",
            *(f"⚠️ {each}" for each in problems if each),
        ]
