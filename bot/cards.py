"""Messages, ready to send: an embed, its picture and its buttons."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from boards.coordinates import write_coordinates
from boards.grades import Scale, both_scales, grade_range, in_scale
from boards.layout import TAPE_COLOUR
from boards.links import bluetooth_link, editor_link
from bot.text import DESCRIPTION_LIMIT, FIELD_LIMIT, clip, escape, escape_short, lines_within
from inference.models import Models
from services.grading import Answer
from services.pictures import DETAILS, Picture, climb_picture
from services.profiles import Profile
from services.voting import describe_calibration

PREFIX = "crux"
BUTTON_URL_LIMIT = 512
WRITTEN_URL_LIMIT = 2000
COLOUR = discord.Colour.from_str(TAPE_COLOUR)
VOTE_KEY = "👍 👎 like it · ⬇️ soft 🎯 fair ⬆️ stiff · ✅ sent · votes train the models"
Item = discord.ui.Button[discord.ui.View] | discord.ui.Select[discord.ui.View]


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes
    description: str | None = None


@dataclass
class Card:
    embed: discord.Embed
    attachments: list[Attachment] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    answer: Answer | None = None  # the climb to vote on

    def parts(self, files_as: str = "files") -> dict[str, Any]:
        """Keyword arguments for a send. Files are used up by one, so each try needs new ones."""
        files = [
            discord.File(io.BytesIO(each.content), each.name, description=each.description)
            for each in self.attachments
        ]
        return {"embed": self.embed, files_as: files, "view": view_of(self.items)}


def view_of(items: Sequence[Item]) -> discord.ui.View:
    """Clicks are routed by their id, which outlives a restart, so discord.py need not keep it."""
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()
    return view


def custom_id(action: str, argument: object = "") -> str:
    return f"{PREFIX}:{action}:{argument}"


def button(label: str, action: str, argument: object = "", row: int | None = None) -> Item:
    return discord.ui.Button(label=label, custom_id=custom_id(action, argument), row=row)


def text_card(title: str, lines: Sequence[str]) -> Card:
    description = lines_within(lines, DESCRIPTION_LIMIT)
    return Card(discord.Embed(title=clip(title, 256), description=description, colour=COLOUR))


def picture_card(title: str, picture: Picture, lines: Sequence[str] | None = None) -> Card:
    card = text_card(title, [picture.text] if lines is None else lines)
    name = f"picture.{picture.suffix}"
    card.embed.set_image(url=f"attachment://{name}")
    card.attachments.append(Attachment(name, picture.encode(), clip(picture.text, 1024)))
    return card


def headline(answer: Answer, scale: Scale) -> str:
    name = f"{clip(escape(answer.name), 200)} · " if answer.name else ""
    return f"{name}{both_scales(answer.difficulty, answer.board, scale)} at {answer.subject.angle}°"


def climb_card(answer: Answer, profile: Profile) -> Card:
    subject, board, scale = answer.subject, answer.board, profile.scale
    lines = [f"Likely {grade_range(answer.low, answer.high, board, scale)} · {board.title}"]
    steps = profile.calibrations.get(board.name, 0)
    if runs := describe_calibration(steps):
        lines.append(f"Here: {in_scale(answer.smooth + steps, board, scale)} ({runs})")
    lines += answer.facts(scale, escape_short)
    lines += [f"⚠️ {warning}" for warning in answer.warnings]
    lines += [f"*{escape(note)}*" for note in subject.notes]
    links = {
        "Light it": bluetooth_link(subject.climb, subject.wall),
        "Open in editor": editor_link(
            subject.climb, subject.wall, subject.angle, answer.name[:24] or "Cruxbot climb"
        ),
    }
    buttons = {label: url for label, url in links.items() if url and len(url) <= BUTTON_URL_LIMIT}
    written = [f"[{label}]({url})" for label, url in links.items() if url and not buttons]
    lines += [link for link in written[:1] if len(link) <= WRITTEN_URL_LIMIT]

    card = picture_card(headline(answer, scale), climb_picture(answer, scale), lines)
    card.embed.set_footer(text=VOTE_KEY)
    holds = write_coordinates(subject.climb) if board.grid else subject.climb.frames
    if len(block := f"```\n{holds}\n```") <= FIELD_LIMIT:
        card.embed.add_field(name="Holds", value=block, inline=False)
    else:
        card.attachments.append(Attachment("holds.txt", holds.encode()))
    if board.grid and len(block := f"`{subject.climb.frames}`") <= FIELD_LIMIT:
        card.embed.add_field(name="Frames", value=block, inline=False)
    card.items = [discord.ui.Button(label=label, url=url, row=0) for label, url in buttons.items()]
    card.items += _climb_buttons(answer)
    card.answer = answer
    return card


def _climb_buttons(answer: Answer) -> list[Item]:
    return [
        button("My grade", "felt", row=0),
        *([button("Mirror", "mirror", row=0)] if answer.board.mirrored else []),
        button("Another", "another", row=1),
        button("Easier", "remix", "easier", row=1),
        button("Harder", "remix", "harder", row=1),
        button("Remix", "remix", "similar", row=1),
        button("Why", "detail", "why", row=2),
        button("Chances", "detail", "chances", row=2),
        *([button("Angles", "detail", "angles", row=2)] if len(answer.board.angles) > 1 else []),
        *([button("How it was made", "making", row=2)] if answer.origin else []),
    ]


def detail_card(models: Models, answer: Answer, name: str, profile: Profile) -> Card:
    picture = DETAILS[name](models, answer, profile.scale)
    lines = [picture.text, *answer.warnings, *map(escape, answer.subject.notes)]
    return picture_card(headline(answer, profile.scale), picture, lines)
