"""The buttons and menus under a climb. They find it by its message, so they outlive a restart."""

import time
from collections.abc import Callable

import discord

from boards.errors import UserError
from boards.grades import EASIEST, HARDEST, both_scales, nearest_step
from boards.registry import find_board
from boards.rules import fingerprint
from bot.app import App
from bot.cards import Card, climb_card, custom_id, detail_card, headline, picture_card, view_of
from bot.replies import work_and_reply
from bot.routing import Handler, chosen
from db import posts, reactions
from db.posts import Post
from services import remixing
from services.grading import Answer, grade
from services.pictures import making_picture
from services.profiles import Profile
from services.records import answer_of
from services.setting import Seeds, SetOptions, make, read_order

FELT_STEPS = 6  # offered on either side of the grade shown
NO_GRADE = "none"


class Buttons:
    def __init__(self, app: App) -> None:
        self.app, self.engine = app, app.engine
        self.handlers: dict[str, Handler] = {
            "another": self._another,
            "remix": self._remix,
            "mirror": self._mirror,
            "detail": self._detail,
            "making": self._making,
            "open": self._open,
            "felt": self._ask_grade,
            "grade": self._save_grade,
        }

    async def _another(self, interaction: discord.Interaction, _: str) -> None:
        await self._set(interaction, lambda answer: remixing.another(self.engine, answer))

    async def _remix(self, interaction: discord.Interaction, change: str) -> None:
        await self._set(
            interaction, lambda answer: remixing.remix(self.engine, answer, remixing.Change(change))
        )

    async def _mirror(self, interaction: discord.Interaction, _: str) -> None:
        def card(answer: Answer, profile: Profile) -> Card:
            return climb_card(grade(self.engine.models, answer.subject.mirror()), profile)

        await self._reply(interaction, card)

    async def _detail(self, interaction: discord.Interaction, name: str) -> None:
        def card(answer: Answer, profile: Profile) -> Card:
            return detail_card(self.engine.models, answer, name, profile)

        await self._reply(interaction, card, private=True)

    async def _making(self, interaction: discord.Interaction, _: str) -> None:
        def card(answer: Answer, profile: Profile) -> Card:
            picture = making_picture(self.engine, answer, profile.scale)
            return picture_card(headline(answer, profile.scale), picture)

        await self._reply(interaction, card, private=True)

    async def _open(self, interaction: discord.Interaction, post_id: str) -> None:
        post = _own(interaction, await posts.by_id(self.app.db, int(post_id)))
        await self._reply(interaction, climb_card, post=post)

    async def _ask_grade(self, interaction: discord.Interaction, _: str) -> None:
        post, profile = await self._post(interaction), await self.app.profile(interaction)
        shown, board = nearest_step(post.shown), find_board(post.board)
        steps = range(max(shown - FELT_STEPS, EASIEST), min(shown + FELT_STEPS, HARDEST) + 1)
        options = [
            discord.SelectOption(label=both_scales(s, board, profile.scale), value=str(s))
            for s in steps
        ]
        options.append(discord.SelectOption(label="Take my grade back", value=NO_GRADE))
        view = view_of([discord.ui.Select(custom_id=custom_id("grade", post.id), options=options)])
        await interaction.response.send_message("How hard did it feel?", view=view, ephemeral=True)

    async def _save_grade(self, interaction: discord.Interaction, post_id: str) -> None:
        post, choice = (
            _own(interaction, await posts.by_id(self.app.db, int(post_id))),
            chosen(interaction),
        )
        felt = None if choice == NO_GRADE else nearest_step(int(choice))
        await reactions.save_felt_grade(
            self.app.db, post.id, interaction.user.id, felt, time.time()
        )
        self.app.ledger.changed.add(post.message_id or 0)
        said = (
            f"Saved: {both_scales(felt, find_board(post.board))}."
            if felt
            else "Your grade is withdrawn."
        )
        await interaction.response.edit_message(content=said, view=None)

    async def _set(
        self, interaction: discord.Interaction, options: Callable[[Answer], SetOptions]
    ) -> None:
        def card(answer: Answer, profile: Profile) -> Card:
            order = read_order(self.engine, options(answer), profile)
            seeds = Seeds(taken={fingerprint(answer.subject.climb)})
            return climb_card(make(self.engine, order, seeds), profile)

        await self._reply(interaction, card)

    async def _reply(
        self,
        interaction: discord.Interaction,
        card: Callable[[Answer, Profile], Card],
        private: bool = False,
        post: Post | None = None,
    ) -> None:
        found, profile = post or await self._post(interaction), await self.app.profile(interaction)
        await work_and_reply(
            self.app, interaction, lambda: card(answer_of(self.engine, found), profile), private
        )

    async def _post(self, interaction: discord.Interaction) -> Post:
        message_id = interaction.message.id if interaction.message else 0
        if not (post := await posts.by_message(self.app.db, message_id)):
            await self.app.ledger.publishing.wait(1)  # a click can be quicker than the database
            post = await posts.by_message(self.app.db, message_id)
        return _own(interaction, post)


def _own(interaction: discord.Interaction, post: Post | None) -> Post:
    if post is None or post.guild_id != interaction.guild_id:
        raise UserError("Cruxbot no longer knows that climb; `/grade` its holds to bring it back.")
    return post
