"""Slash command options that several commands share, each with its autocomplete."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Literal, Protocol, cast

import discord
from discord import app_commands
from discord.app_commands import Choice, Transform, Transformer

from boards.board import Board
from boards.errors import UserError
from boards.grades import EASIEST, HARDEST, both_scales, font, in_scale
from boards.notation import MAX_TEXT
from boards.registry import all_boards, find_board
from boards.styles import Style
from bot.app import App
from bot.text import clip
from services.calendar import zones
from services.profiles import Profile
from services.reading import suggest

MOST_CHOICES = 25
DESCRIPTIONS = {
    "board": "Which board; your wall's if left out",
    "angle": "Degrees past vertical; your wall's if left out",
    "grade": "Font or V, such as 7a+ or V5",
    "size": "The wall's size",
    "sets": "Only these hold sets, with commas between them",
    "climb": "A name, a link, MoonBoard coordinates or a frame string",
    "model": "Which generator sets it",
    "style": "Such as big moves, small holds or traverse; commas for several",
}


class _HasApp(Protocol):
    app: App


def describe[Decorated](*shared: str, **own: str) -> Callable[[Decorated], Decorated]:
    return app_commands.describe(**{name: DESCRIPTIONS[name] for name in shared}, **own)


class _Suggesting(Transformer):
    """Passes the value on as typed, since members can send what was never suggested."""

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: Any, /
    ) -> list[Choice[Any]]:
        app = cast(_HasApp, interaction.client).app
        profile = await app.profile(interaction)
        board = None
        with suppress(UserError):
            board = find_board(interaction.namespace.board or "")
        found = await self.suggestions(app, profile, board, str(value)[:100].strip().lower())
        return [Choice(name=clip(name, 100), value=value) for name, value in found[:MOST_CHOICES]]

    async def suggestions(
        self, app: App, profile: Profile, board: Board | None, typed: str
    ) -> list[tuple[str, Any]]:
        options = self.options(app, profile, board or profile.board(None, []))
        words = typed.split()
        return [
            (name, value)
            for name, value in options
            if all(w in f"{name} {value}".lower() for w in words)
        ]

    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ()


class _Boards(_Suggesting):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((each.title, each.name) for each in dict.fromkeys([*profile.boards, *all_boards()]))


class _Angles(_Suggesting):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.integer

    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((f"{angle}°", angle) for angle in board.angles)


class _Grades(_Suggesting):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        easiest, hardest = EASIEST, HARDEST
        with suppress(UserError):
            norms = app.engine.models.facts(board).norms
            easiest, hardest = norms.easiest, norms.hardest
        return (
            (both_scales(step, board, profile.scale), font(step, board))
            for step in range(easiest, hardest + 1)
        )


class _Sizes(_Suggesting):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((wall.name, str(wall.id)) for wall in board.walls)


class _Lists(_Suggesting):
    """Completes the last entry of a list with commas."""

    async def suggestions(
        self, app: App, profile: Profile, board: Board | None, typed: str
    ) -> list[tuple[str, Any]]:
        before, comma, last = typed.rpartition(",")
        found = await super().suggestions(app, profile, board, last)
        whole = (f"{before}{comma} {name}".strip() for name, _ in found)
        return [(text, text) for text in whole if len(text) <= 100]


class _Sets(_Lists):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((name, name) for name in board.sets.values())


class _Styles(_Lists):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((style.label, style.label) for style in Style)


class _Zones(_Suggesting):
    def options(self, app: App, profile: Profile, board: Board) -> Iterable[tuple[str, Any]]:
        return ((zone.replace("_", " "), zone) for zone in zones())


class _Climbs(_Suggesting):
    @property
    def max_value(self) -> int:
        return MAX_TEXT

    async def suggestions(
        self, app: App, profile: Profile, board: Board | None, typed: str
    ) -> list[tuple[str, Any]]:
        listed = [each for each in profile.boards if each in app.engine.catalogues]
        boards = [board] if board else listed or all_boards()
        found = []
        for each in await asyncio.to_thread(suggest, app.engine, typed, boards, MOST_CHOICES):
            home, stats = each.climb.board, each.at(each.usual_angle or 0)
            grade = (
                f" · {in_scale(stats.difficulty, home, profile.scale)} at {stats.angle}°"
                if stats
                else ""
            )
            found.append(
                (
                    f"{clip(each.name, 45)}{grade} · {home.title} · {each.setter}".rstrip(" ·"),
                    each.uuid,
                )
            )
        return found


BoardOption = Transform[str, _Boards]
AngleOption = Transform[int, _Angles]
GradeOption = Transform[str, _Grades]
SizeOption = Transform[str, _Sizes]
SetsOption = Transform[str, _Sets]
StyleOption = Transform[str, _Styles]
ZoneOption = Transform[str, _Zones]
ClimbOption = Transform[str, _Climbs]
ScaleName = Literal["font", "v"]
WALL_OPTIONS = describe(
    "size",
    "sets",
    board="Which board it is",
    angle="The angle that it is usually at",
    fixed="Whether the angle cannot be changed",
    main="Whether commands use this wall when they name no board",
)
