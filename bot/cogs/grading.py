"""`/grade`, its context menu, and the map of a board's holds."""

import asyncio
import re
from collections.abc import Callable
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from boards.errors import UserError
from boards.grades import read_grade
from bot.app import App
from bot.cards import Card, climb_card, detail_card, picture_card
from bot.options import AngleOption, BoardOption, ClimbOption, GradeOption, SizeOption, describe
from bot.replies import defer, work_and_reply
from db import posts
from services import pictures
from services.grading import grade
from services.profiles import Profile
from services.reading import Subject, read_message, read_subject, see_subject
from services.records import answer_of
from sources.images import check_image_size


class Grading(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app
        self.menu = app_commands.ContextMenu(name="Grade this climb", callback=self.grade_message)

    @app_commands.command(name="grade", description="How hard is this climb?")
    @describe(
        "climb",
        "board",
        "angle",
        screenshot="A MoonBoard app screenshot, or one of Cruxbot's pictures",
        show="More about the grade, instead of the climb",
    )
    async def grade_climb(
        self,
        interaction: discord.Interaction,
        climb: ClimbOption | None = None,
        board: BoardOption | None = None,
        angle: AngleOption | None = None,
        screenshot: discord.Attachment | None = None,
        show: Literal["why", "chances", "angles"] | None = None,
    ) -> None:
        engine, profile = self.app.engine, await self.app.profile(interaction)
        if screenshot and climb:
            raise UserError("Give either a climb or a screenshot, not both.")
        if screenshot:
            image = await _download(self.app, interaction, screenshot)
            await self._answer(
                interaction,
                lambda: see_subject(engine, image, board, angle, profile),
                profile,
                show,
            )
        else:
            subject = await asyncio.to_thread(
                read_subject, engine, climb or "", board, angle, profile
            )
            await self._answer(interaction, lambda: subject, profile, show)

    async def grade_message(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        engine, profile = self.app.engine, await self.app.profile(interaction)
        if post := await posts.by_message(self.app.db, message.id):
            await self._answer(interaction, lambda: answer_of(engine, post).subject, profile)
            return
        images = [each for each in message.attachments if _is_image(each)]
        if len(images) > 1:
            raise UserError("That message has several images; use `/grade` with one of them.")
        links = (embed.url for embed in message.embeds if embed.url)
        try:
            subject = await asyncio.to_thread(
                read_message, engine, "\n".join([message.content, *links]), profile
            )
        except UserError:
            if not images:
                raise
            image = await _download(self.app, interaction, images[0])
            await self._answer(
                interaction, lambda: see_subject(engine, image, None, None, profile), profile
            )
        else:
            await self._answer(interaction, lambda: subject, profile)

    @app_commands.command(name="map", description="Which holds make climbs easy or hard")
    @describe("board", "size", grade="Show the holds used at this grade instead")
    async def hold_map(
        self,
        interaction: discord.Interaction,
        board: BoardOption | None = None,
        grade: GradeOption | None = None,
        size: SizeOption | None = None,
    ) -> None:
        models, profile, notes = (
            self.app.engine.models,
            await self.app.profile(interaction),
            list[str](),
        )
        found, wanted = profile.board(board, notes), read_grade(grade) if grade else None
        wall = profile.wall(found, size)

        def work() -> Card:
            picture = pictures.map_picture(models, found, wall, wanted, profile.scale)
            return picture_card("Hold map", picture, [picture.text, *notes])

        await work_and_reply(self.app, interaction, work)

    async def _answer(
        self,
        interaction: discord.Interaction,
        subject: Callable[[], Subject],
        profile: Profile,
        show: str | None = None,
    ) -> None:
        def work() -> Card:
            answer = grade(self.app.engine.models, subject())
            return (
                detail_card(self.app.engine.models, answer, show, profile)
                if show
                else climb_card(answer, profile)
            )

        await work_and_reply(self.app, interaction, work)


def _is_image(attachment: discord.Attachment) -> bool:
    named = re.search(r"\.(png|jpe?g|webp)$", attachment.filename, re.IGNORECASE)
    return bool(named) or (attachment.content_type or "").startswith("image/")


async def _download(
    app: App, interaction: discord.Interaction, attachment: discord.Attachment
) -> bytes:
    if not _is_image(attachment):
        raise UserError("The screenshot must be a PNG, JPEG or WebP image.")
    check_image_size(attachment.size)
    app.workers.admit(interaction.user.id)
    await defer(interaction)
    return await attachment.read()
