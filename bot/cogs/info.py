"""`/help` and `/about`."""

import math
from importlib.metadata import version

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import App
from bot.cards import text_card

HELP = (
    "**Grade a climb**",
    "`/grade climb: A5 B8 E12 G15 I18 board: moon-2016 angle: 40`",
    "A name, a link or a frame string works too, and so does a MoonBoard screenshot. "
    "Or long-press a message and choose Apps, Grade this climb.",
    "**Get a new one**",
    "`/set grade: V5` · `/set grade: 7a style: big moves model: ddpm`",
    "`/workout grade: 7a shape: pyramid` · `/remix` · `/between`",
    "**Real climbs and holds**",
    "`/find grade: 6c-7a benchmark: True` · `/map`",
    "**Vote**",
    "👍 👎 for the climb, ⬇️ soft 🎯 fair ⬆️ stiff for its grade, ✅ when you send it.",
    "`/leaderboard` · `/logbook` · `/best` · `/recap`",
    "**Settings**",
    "`/my wall` and `/my scale` for you; `/setup` and `/daily` for admins. `/privacy` · `/about`",
)


class Info(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app
        self._versions = ", ".join(
            f"{name} {version(name)}" for name in ("cruxbot", "discord.py", "torch")
        )

    @app_commands.command(description="What Cruxbot can do, with examples")
    async def help(self, interaction: discord.Interaction) -> None:
        await interaction.response.send_message(
            embed=text_card("Cruxbot", HELP).embed, ephemeral=True
        )

    @app_commands.command(description="Versions and latency")
    async def about(self, interaction: discord.Interaction) -> None:
        engine, latency = self.app.engine, interaction.client.latency
        weights = ", ".join(f"{name} `{each}`" for name, each in engine.models.load_all().items())
        listed = ", ".join(
            f"{board.title} ({len(each):,})" for board, each in engine.catalogues.items()
        )
        delay = f"{1000 * latency:.0f} ms" if math.isfinite(latency) else "not measured yet"
        lines = [
            f"**Versions:** {self._versions}",
            f"**Weights:** {weights}",
            f"**Catalogue:** {listed or 'none'}",
            f"**Latency:** {delay}",
            "Climbs and grades are the work of each board's community. Cruxbot is not affiliated "
            "with any board maker.",
        ]
        await interaction.response.send_message(
            embed=text_card("About Cruxbot", lines).embed, ephemeral=True
        )
