"""Answers interactions: deferring, publishing a climb, and the one handler for errors."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands

from boards.errors import UserError, WhichBoardError
from bot.app import App, guild_of
from bot.cards import Card
from bot.pacing import FAULTS, retrying
from bot.text import clip, escape_quoted
from db import posts
from db.database import StorageError
from services.records import post_of
from services.voting import EMOJI

log = logging.getLogger(__name__)

EXPIRED = (10015, 10062, 50027)  # Discord's codes for an interaction that is too old
PLACEHOLDER = "placeholder"  # in `extras` while a public "thinking…" message stands


async def work_and_reply(
    app: App, interaction: discord.Interaction, work: Callable[[], Card], private: bool = False
) -> None:
    with app.in_hand():
        await reply(app, interaction, await work_deferred(app, interaction, work, private), private)


async def work_deferred[Result](
    app: App, interaction: discord.Interaction, work: Callable[[], Result], private: bool = False
) -> Result:
    """The work starts before the deferral, so that the two overlap."""
    job = app.workers.submit(interaction.user.id, work)
    try:
        await defer(interaction, private)
    except BaseException:
        if not job.cancel():
            job.exception()  # seen, so that asyncio does not log it
        raise
    return await job


async def defer(interaction: discord.Interaction, private: bool = False) -> None:
    if not interaction.response.is_done():
        await interaction.response.defer(thinking=True, ephemeral=private)
        interaction.extras[PLACEHOLDER] = not private


async def reply(
    app: App, interaction: discord.Interaction, card: Card, private: bool = False
) -> None:
    """Fills in a deferred reply. A public climb becomes a post to vote on."""
    with app.in_hand():
        with app.ledger.publishing():
            message = await interaction.edit_original_response(**card.parts("attachments"))
            interaction.extras[PLACEHOLDER] = False
            if private or not card.answer:
                return
            channel_id = interaction.channel_id or message.channel.id
            await posts.add_posts(
                app.db, [post_of(card.answer, guild_of(interaction), channel_id, message.id)]
            )
        try:
            await add_vote_reactions(
                interaction.client.get_partial_messageable(channel_id).get_partial_message(
                    message.id
                ),
            )
        except discord.Forbidden as error:
            raise UserError(
                "To add the voting reactions here, Cruxbot needs View Channel, Read Message "
                "History and Add Reactions; votes that you add yourself still count."
            ) from error
        except FAULTS as error:
            log.warning("Could not add the voting reactions: %s", error)


async def add_vote_reactions(message: discord.PartialMessage) -> None:
    for emoji in EMOJI.values():
        await retrying(partial(message.add_reaction, emoji))


async def tell(interaction: discord.Interaction, text: str) -> None:
    """A private message, in place of any public placeholder."""
    text = clip(text, 2000)
    if not interaction.response.is_done():
        await interaction.response.send_message(text, ephemeral=True)
        return
    public = interaction.extras.pop(PLACEHOLDER, False)
    if public:  # until it is filled in, a follow-up would become the public message itself
        await interaction.edit_original_response(content="…")
    await interaction.followup.send(text, ephemeral=True)
    if public:
        await interaction.delete_original_response()


async def report_error(interaction: discord.Interaction, error: BaseException) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, discord.HTTPException) and error.code in EXPIRED:
        log.warning("An interaction expired before it was answered.")
        return
    if isinstance(error, WhichBoardError):
        text = f"{error} Use the `board` option, or save yours with `/my wall`."
    elif isinstance(error, UserError):
        text = escape_quoted(str(error))
    elif isinstance(error, app_commands.MissingPermissions):
        text = "Only members who can manage the server can do that."
    elif isinstance(error, app_commands.TransformerError):
        text = "Cruxbot cannot use that value; pick one from the list."
    elif isinstance(error, StorageError):
        log.error("The database failed: %s", error)
        text = "Cruxbot cannot save anything right now, votes on this included; tell its operator."
    else:
        log.error("An interaction failed.", exc_info=error)
        text = "Something went wrong on Cruxbot's side; please try again."
    with suppress(*FAULTS):
        await tell(interaction, text)
