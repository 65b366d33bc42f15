"""What the cogs are given to work with."""

import discord

from boards.errors import UserError
from bot.ledger import Ledger
from bot.pending import Pending
from bot.workers import Workers
from db.database import Database
from services.engine import Engine
from services.profiles import Profile, load_profile


class App:
    def __init__(self, engine: Engine, db: Database) -> None:
        self.engine, self.db, self.settings = engine, db, engine.settings
        self.workers = Workers(self.settings.member_requests_per_minute)
        self.ledger = Ledger(db)
        self.in_hand = Pending()  # work that a shutdown waits for

    async def profile(self, interaction: discord.Interaction) -> Profile:
        return await load_profile(self.db, guild_of(interaction), interaction.user.id)

    async def finish(self, seconds: float) -> None:
        self.workers.refusing = True
        await self.in_hand.wait(seconds)
        await self.ledger.flush()


def guild_of(interaction: discord.Interaction) -> int:
    if interaction.guild_id is None:
        raise UserError("Cruxbot works in servers only.")
    return interaction.guild_id
