"""`/set`, and the commands that set from other climbs or several at once."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from boards.grades import in_scale
from bot.app import App, guild_of
from bot.cards import Card, button, climb_card, picture_card
from bot.options import (
    AngleOption,
    BoardOption,
    ClimbOption,
    GradeOption,
    SetsOption,
    SizeOption,
    StyleOption,
    describe,
)
from bot.replies import reply, work_and_reply, work_deferred
from db import posts
from services import remixing, workouts
from services.grading import Answer
from services.pictures import sheet_picture
from services.profiles import Profile
from services.records import post_of
from services.setting import Order, Seeds, SetOptions, make, read_order

Model = Literal["gpt", "ddpm", "vae"]


class Setting(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app

    @app_commands.command(name="set", description="Set a new climb")
    @app_commands.rename(pinned="with", avoided="avoid")
    @describe(
        "grade",
        "angle",
        "board",
        "model",
        "style",
        "size",
        "sets",
        pinned="Holds that must be in, with or without roles",
        avoided="Holds to leave out",
        holds="The number of holds, feet included",
        adventurous="A less usual climb",
        seed="The same seed gives the same climb",
    )
    async def set_climb(
        self,
        interaction: discord.Interaction,
        grade: GradeOption | None = None,
        angle: AngleOption | None = None,
        board: BoardOption | None = None,
        model: Model | None = None,
        style: StyleOption | None = None,
        pinned: str | None = None,
        avoided: str | None = None,
        holds: int | None = None,
        adventurous: bool = False,
        size: SizeOption | None = None,
        sets: SetsOption | None = None,
        seed: int | None = None,
    ) -> None:
        options = SetOptions(
            board, grade, angle, model, size, sets, pinned, avoided, holds, style, adventurous
        )
        profile = await self.app.profile(interaction)
        await self._set(interaction, read_order(self.app.engine, options, profile), profile, seed)

    @app_commands.command(description="A new climb that keeps most of another's holds")
    @describe("climb", "board", "angle", "model", change="Which way it should go")
    async def remix(
        self,
        interaction: discord.Interaction,
        climb: ClimbOption,
        change: Literal["similar", "easier", "harder"] = "similar",
        board: BoardOption | None = None,
        angle: AngleOption | None = None,
        model: Model | None = None,
    ) -> None:
        given = SetOptions(board=board, angle=angle, model=model)
        await self._derive(interaction, [climb], remixing.Change(change), given)

    @app_commands.command(description="A new climb halfway between two others")
    @describe("board", "angle", first="One climb, as for /grade", second="The other climb")
    async def between(
        self,
        interaction: discord.Interaction,
        first: ClimbOption,
        second: ClimbOption,
        board: BoardOption | None = None,
        angle: AngleOption | None = None,
    ) -> None:
        given = SetOptions(board=board, angle=angle)
        await self._derive(interaction, [first, second], remixing.Change.SIMILAR, given)

    @app_commands.command(description="Several climbs for one session, on one sheet")
    @describe(
        "angle",
        "board",
        "model",
        "style",
        grade="The hardest climb's grade",
        shape="A ladder goes up; a pyramid goes up and down",
        count="How many climbs",
    )
    async def workout(
        self,
        interaction: discord.Interaction,
        grade: GradeOption | None = None,
        shape: Literal["ladder", "pyramid"] = "ladder",
        count: app_commands.Range[
            int, workouts.FEWEST_CLIMBS, workouts.MOST_CLIMBS
        ] = workouts.USUAL_CLIMBS,
        angle: AngleOption | None = None,
        board: BoardOption | None = None,
        model: Model | None = None,
        style: StyleOption | None = None,
    ) -> None:
        app, profile = self.app, await self.app.profile(interaction)
        top = read_order(app.engine, SetOptions(board, grade, angle, model, style=style), profile)
        orders = workouts.workout_orders(app.engine, top, workouts.Shape(shape), count)

        def work() -> tuple[list[Answer], Card]:
            seeds = Seeds()
            answers = [make(app.engine, order, seeds) for order in orders]
            lines = ["Unclimbed. Open a climb to see it large and vote on it.", *top.notes]
            return answers, picture_card(
                f"{shape.title()} workout", sheet_picture(answers, profile.scale), lines
            )

        with app.in_hand():
            answers, card = await work_deferred(app, interaction, work)
            unsent = [
                post_of(each, guild_of(interaction), interaction.channel_id or 0, None)
                for each in answers
            ]
            for number, (answer, post_id) in enumerate(
                zip(answers, await posts.add_posts(app.db, unsent), strict=True), 1
            ):
                label = f"{number}. {in_scale(answer.difficulty, answer.board, profile.scale)}"
                card.items.append(button(label, "open", post_id))
            await reply(app, interaction, card)

    async def _derive(
        self,
        interaction: discord.Interaction,
        climbs: list[str],
        change: remixing.Change,
        given: SetOptions,
    ) -> None:
        engine, profile = self.app.engine, await self.app.profile(interaction)
        order = await asyncio.to_thread(
            remixing.order_from_text, engine, climbs, change, given, profile
        )
        await self._set(interaction, order, profile)

    async def _set(
        self,
        interaction: discord.Interaction,
        order: Order,
        profile: Profile,
        seed: int | None = None,
    ) -> None:
        def work() -> Card:
            return climb_card(make(self.app.engine, order, Seeds(seed)), profile)

        await work_and_reply(self.app, interaction, work)
