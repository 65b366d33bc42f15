"""Who may manage the bot, and what the bot needs in a channel."""

import discord
from discord import app_commands
from discord.ext import commands

from db.schedules import Schedule

NEEDED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    add_reactions=True,
)
FOR_THREADS = discord.Permissions(create_public_threads=True, send_messages_in_threads=True)


def missing(granted: discord.Permissions, needed: discord.Permissions = NEEDED) -> str:
    """The names as Discord's settings show them, or nothing."""
    lacking = (name for name, wanted in needed if wanted and not getattr(granted, name))
    names = (
        name.replace("read_messages", "view_channel").replace("_", " ").title() for name in lacking
    )
    return "" if granted.administrator else ", ".join(names)


def obstacle(guild: discord.Guild, schedule: Schedule) -> str:
    """Why the daily climb cannot be posted, or nothing."""
    if (channel := guild.get_channel(schedule.channel_id)) is None:
        return "Its channel was deleted; choose another with `/setup daily`."
    if guild.me and (lacking := missing(channel.permissions_for(guild.me))):
        return f"In {channel.mention}, Cruxbot lacks these permissions: {lacking}."
    return ""


def drawbacks(guild: discord.Guild, schedule: Schedule) -> list[str]:
    """What the daily climb goes out without."""
    if (channel := guild.get_channel(schedule.channel_id)) is None or not guild.me:
        return []
    granted, found = channel.permissions_for(guild.me), []
    if schedule.thread and (lacking := missing(granted, FOR_THREADS)):
        found.append(f"For the beta thread, Cruxbot lacks these permissions: {lacking}.")
    role = guild.get_role(schedule.role_id or 0)
    if role and not role.mentionable and not granted.mention_everyone:
        found.append(f"{role.mention} is not pinged until anyone is allowed to mention it.")
    return found


class ForManagers(commands.GroupCog):
    """Servers can override default permissions, so the check is made here too."""

    def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
            raise app_commands.MissingPermissions(["manage_guild"])
        return True
