"""`/daily`: preview, post now, pause and resume the climb of the day."""

from datetime import UTC, date, datetime

import discord
from discord import app_commands

from boards.errors import UserError
from bot.app import App, guild_of
from bot.cards import Card, headline, picture_card
from bot.permissions import ForManagers
from bot.postman import Postman
from bot.replies import defer, tell, work_and_reply
from db import posts, schedules
from db.schedules import Schedule
from services import calendar, daily
from services.pictures import sheet_picture
from services.profiles import load_profile


@app_commands.default_permissions(manage_guild=True)
class Daily(ForManagers, group_name="daily", group_description="The climb of the day"):
    def __init__(self, app: App, postman: Postman) -> None:
        self.app, self.postman = app, postman

    @app_commands.command(description="See the next climb of the day, privately")
    async def preview(self, interaction: discord.Interaction) -> None:
        app, schedule = self.app, await self._schedule(interaction)
        today = calendar.local_time(schedule, datetime.now(UTC)).date()
        day = calendar.next_day(schedule, today, await self._is_posted(schedule, today))
        profile = await load_profile(app.db, schedule.guild_id)
        seen = await posts.fingerprints(app.db, schedule.guild_id)

        def work() -> Card:
            answers = daily.choose_climbs(app.engine, schedule, profile, str(day), seen)
            lines = [headline(answer, profile.scale) for answer in answers]
            return picture_card(
                f"Preview for {day:%A %d %B}", sheet_picture(answers, profile.scale), lines
            )

        await work_and_reply(app, interaction, work, private=True)

    @app_commands.command(description="Post today's climb now, instead of at its time")
    async def now(self, interaction: discord.Interaction) -> None:
        schedule = await self._schedule(interaction)
        today = calendar.local_time(schedule, datetime.now(UTC)).date()
        if await self._is_posted(schedule, today):
            raise UserError("Today's climb is already posted; `/set` makes another.")
        await defer(interaction, private=True)
        await self.postman.start(schedule, today, {0})
        if await self._is_posted(schedule, today):
            await tell(interaction, f"Posted in <#{schedule.channel_id}>.")
        else:
            await tell(interaction, f"Not posted. {(await self._schedule(interaction)).problem}")

    @app_commands.command(description="Stop posting, and keep the settings")
    async def pause(self, interaction: discord.Interaction) -> None:
        await schedules.save_schedule(
            self.app.db, (await self._schedule(interaction))._replace(paused=True)
        )
        await tell(interaction, "The climb of the day is paused until `/daily resume`.")

    @app_commands.command(description="Start posting again")
    async def resume(self, interaction: discord.Interaction) -> None:
        schedule = (await self._schedule(interaction))._replace(paused=False)
        await schedules.save_schedule(self.app.db, schedule)
        await tell(
            interaction, f"The climb of the day goes out {calendar.describe_times(schedule)}."
        )

    async def _schedule(self, interaction: discord.Interaction) -> Schedule:
        if schedule := await schedules.schedule_of(self.app.db, guild_of(interaction)):
            return schedule
        raise UserError("The climb of the day is off; turn it on with `/setup daily`.")

    async def _is_posted(self, schedule: Schedule, day: date) -> bool:
        deliveries = await schedules.deliveries_of(self.app.db, schedule.guild_id, str(day))
        sent = [bool(each.message_id) for each in deliveries if each.post_id]
        return bool(sent) and all(sent)
