"""The least of each Discord object that discord.py accepts."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

Json = dict[str, Any]
BOT_ID = 900_000_000_000_000_001
FIRST_GUILD = 800_000_000_000_000_000
PERMISSIONS = str(discord.Permissions.all().value)
OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}
LONG_AGO = "2020-01-01T00:00:00+00:00"


def channel_of(guild_id: int) -> int:
    return guild_id + 1_000_000


def user(user_id: int) -> Json:
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id: int) -> Json:
    return {
        "user": user(user_id),
        "roles": [],
        "joined_at": LONG_AGO,
        "flags": 0,
        "permissions": PERMISSIONS,
    }


def application() -> Json:
    return {
        "id": str(BOT_ID),
        "name": "Cruxbot",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
    }


def ready(guilds: Sequence[int], port: int) -> Json:
    return {
        "user": user(BOT_ID),
        "guilds": [{"id": str(each), "unavailable": True} for each in guilds],
        "session_id": "session",
        "resume_gateway_url": f"ws://127.0.0.1:{port}/",
        "shard": [0, 1],
        "application": {"id": str(BOT_ID), "flags": 0},
    }


def channel(guild_id: int) -> Json:
    return {
        "id": str(channel_of(guild_id)),
        "type": 0,
        "name": "wall",
        "position": 0,
        "permission_overwrites": [],
    }


def guild(guild_id: int) -> Json:
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": PERMISSIONS}
    return {
        "id": str(guild_id),
        "name": "Club",
        "unavailable": False,
        "roles": [everyone],
        "channels": [channel(guild_id)],
        "members": [member(BOT_ID)],
    }


def command(name: str, values: Mapping[str, object]) -> Json:
    """name: such as `set` or `setup wall`."""
    options: list[Json] = [
        {"name": key, "type": OPTION_TYPES[type(v)], "value": v} for key, v in values.items()
    ]
    root, _, leaf = name.partition(" ")
    nested = [{"name": leaf, "type": 1, "options": options}]
    return {"id": "1", "name": root, "type": 1, "options": nested if leaf else options}


def interaction(interaction_id: int, kind: int, data: Json, user_id: int, guild_id: int) -> Json:
    return {
        "id": str(interaction_id),
        "application_id": str(BOT_ID),
        "type": kind,
        "token": f"token{interaction_id}",
        "version": 1,
        "data": data,
        "guild_id": str(guild_id),
        "channel": channel(guild_id),
        "member": member(user_id),
        "app_permissions": PERMISSIONS,
        "attachment_size_limit": 10 * 2**20,
    }


def message(
    message_id: int, channel_id: int, body: Json, reactions: Mapping[tuple[str, bool], set[int]]
) -> Json:
    counted = []
    for emoji in dict.fromkeys(emoji for (emoji, _), users in reactions.items() if users):
        normal, burst = (reactions.get((emoji, kind), set()) for kind in (False, True))
        counted.append(
            {
                "emoji": {"id": None, "name": emoji},
                "count": len(normal) + len(burst),
                "count_details": {"normal": len(normal), "burst": len(burst)},
                "me": BOT_ID in normal,
            }
        )
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(BOT_ID),
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "reactions": counted,
        "type": 0,
    }


def reaction(message_id: int, channel_id: int, user_id: int, emoji: str, burst: bool) -> Json:
    return {
        "message_id": str(message_id),
        "channel_id": str(channel_id),
        "user_id": str(user_id),
        "emoji": {"id": None, "name": emoji},
        "burst": burst,
        "type": int(burst),
    }
