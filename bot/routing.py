"""Sends each click on a button or menu to its handler, by the id that `custom_id` gave it."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, cast

import discord

from bot.cards import PREFIX
from bot.replies import report_error

Handler = Callable[[discord.Interaction, str], Awaitable[None]]


async def route(interaction: discord.Interaction, handlers: Mapping[str, Handler]) -> None:
    if interaction.type is not discord.InteractionType.component:
        return
    prefix, _, rest = str(_data(interaction)["custom_id"]).partition(":")
    action, _, argument = rest.partition(":")
    if prefix == PREFIX and action in handlers:
        try:
            await handlers[action](interaction, argument)
        except Exception as error:
            await report_error(interaction, error)


def chosen(interaction: discord.Interaction) -> str:
    """The value picked from a menu."""
    return str(_data(interaction)["values"][0])


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return cast(dict[str, Any], interaction.data)
