"""Messages about a club: its walls, its week, its best climbs and its members' sends."""

from collections.abc import Sequence

from boards.grades import Scale, in_scale
from boards.registry import find_board
from bot.cards import Card, picture_card, text_card
from bot.text import clip, escape
from db.votes import Favourite, Sender, Vote
from services.daily import Recap
from services.pictures import pyramid_picture
from services.profiles import Profile
from services.voting import describe_calibration

LOGBOOK_LINES = 10
RECAP_MEMBERS = 15
RECAP_SENDS = 3


def favourite_line(climb: Favourite, guild_id: int, scale: Scale) -> str:
    link = f"https://discord.com/channels/{guild_id}/{climb.channel_id}/{climb.message_id}"
    about = f"{_named(climb, scale)} at {climb.angle}° · 👍 {climb.likes} 👎 {climb.dislikes}"
    return f"{about} · [open]({link})" if climb.channel_id else about


def leaderboard_card(senders: Sequence[Sender], period: str, scale: Scale) -> Card:
    lines = [
        f"{rank}. <@{each.user_id}> · {each.sends} sent · "
        f"hardest {in_scale(each.hardest, None, scale)}"
        for rank, each in enumerate(senders, 1)
    ]
    return text_card(
        f"Most sends: {period}", lines or ["No sends yet; react with ✅ when you top out."]
    )


def logbook_card(sends: Sequence[Vote], scale: Scale) -> Card:
    if not sends:
        return text_card("Logbook", ["No sends yet; react with ✅ when you top out."])
    lines = [
        f"<t:{each.at:.0f}:d> {_named(each, scale)} at {each.angle}°"
        for each in sends[:LOGBOOK_LINES]
    ]
    return picture_card("Logbook", pyramid_picture([each.shown for each in sends], scale), lines)


def recap_card(recap: Recap | None, guild_id: int, scale: Scale) -> Card:
    if recap is None:
        return text_card("The week on the wall", ["Nobody has voted in the last seven days."])
    lines = []
    if recap.favourite:
        lines.append(f"**Best liked:** {favourite_line(recap.favourite, guild_id, scale)}")
    if recap.grade_votes:
        way = "harder" if recap.stiffness > 0 else "easier"
        gap = (
            f"{abs(recap.stiffness):.1f} grades {way} than"
            if abs(recap.stiffness) >= 0.1
            else "just as hard as"
        )
        lines.append(
            f"**Grades:** over {recap.grade_votes} votes, you found climbs {gap} Cruxbot said."
        )
    lines += ["**Sends:**"] if recap.sends else []
    for user_id, sends in list(recap.sends.items())[:RECAP_MEMBERS]:
        more = f" and {len(sends) - RECAP_SENDS} more" if len(sends) > RECAP_SENDS else ""
        lines.append(
            f"<@{user_id}>: {', '.join(_named(each, scale) for each in sends[:RECAP_SENDS])}{more}"
        )
    if len(recap.sends) > RECAP_MEMBERS:
        lines.append(f"And {len(recap.sends) - RECAP_MEMBERS} more climbers.")
    return text_card("The week on the wall", lines or ["No sends this week."])


def profile_lines(profile: Profile, without_walls: str) -> list[str]:
    walls = []
    for home in profile.walls:
        runs = describe_calibration(profile.calibrations.get(home.board.name, 0))
        walls.append(f"- {home.describe()}" + (f"; {runs}" if runs else ""))
    return [
        "**Walls**, the main one first:",
        *(walls or [without_walls]),
        f"**Scale:** {profile.scale.title()}",
    ]


def _named(climb: Favourite | Vote, scale: Scale) -> str:
    grade = in_scale(climb.shown, find_board(climb.board), scale)
    return f"{clip(escape(climb.name), 60) or 'Unnamed'} ({grade})"
