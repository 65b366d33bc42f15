"""`/find`: real climbs from the catalogue."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.cards import Card, climb_card, custom_id, text_card
from bot.options import AngleOption, BoardOption, ClimbOption, GradeOption, SizeOption, describe
from bot.replies import work_and_reply
from bot.routing import Handler, chosen
from bot.text import clip, escape_short
from services import finding
from services.grading import grade
from services.reading import read_subject

SHOWN = 10


class Finding(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app
        self.handlers: dict[str, Handler] = {"found": self._open}

    @app_commands.command(description="Find real climbs that fit your wall")
    @app_commands.rename(using="with", avoiding="avoid")
    @describe(
        "angle",
        "board",
        "size",
        grade="A grade or a range, such as 6c-7a",
        quality="The fewest stars",
        benchmark="Benchmarks only",
        using="Holds that must be in",
        avoiding="Holds that must not be in",
        similar="Those most like this climb first",
        sandbags="Those hardest for their grade first",
    )
    async def find(
        self,
        interaction: discord.Interaction,
        grade: GradeOption | None = None,
        angle: AngleOption | None = None,
        board: BoardOption | None = None,
        quality: app_commands.Range[float, 0, 5] | None = None,
        benchmark: bool = False,
        using: str | None = None,
        avoiding: str | None = None,
        similar: ClimbOption | None = None,
        sandbags: bool = False,
        size: SizeOption | None = None,
    ) -> None:
        engine, profile = self.app.engine, await self.app.profile(interaction)
        options = finding.FindOptions(
            board, grade, angle, size, quality, benchmark, using, avoiding, similar, sandbags
        )
        query = await asyncio.to_thread(finding.read_query, engine, options, profile)

        def work() -> Card:
            if not (answers := finding.find(engine.models, query, SHOWN)):
                return text_card(
                    "No climb fits", ["Try a wider range or fewer holds.", *query.notes]
                )
            lines = [
                f"{number}. {finding.summary(each, profile.scale, escape_short)}"
                for number, each in enumerate(answers, 1)
            ]
            board, at = answers[0].board, answers[0].subject.angle
            card = text_card(f"{board.title} at {at}°", [*lines, *query.notes])
            choices = [
                discord.SelectOption(
                    label=clip(f"{number}. {each.listing.name}", 100), value=each.listing.uuid
                )
                for number, each in enumerate((answer.subject for answer in answers), 1)
                if each.listing
            ]
            key = custom_id("found", f"{board.name} {at}")
            card.items.append(
                discord.ui.Select(custom_id=key, placeholder="Open a climb", options=choices)
            )
            return card

        await work_and_reply(self.app, interaction, work)

    async def _open(self, interaction: discord.Interaction, argument: str) -> None:
        engine, profile = self.app.engine, await self.app.profile(interaction)
        (board, angle), uuid = argument.split(), chosen(interaction)

        def work() -> Card:
            return climb_card(
                grade(engine.models, read_subject(engine, uuid, board, angle, profile)), profile
            )

        await work_and_reply(self.app, interaction, work)
