import json
import time
from datetime import UTC, datetime

import discord
import pytest

from services import privacy
from tests.support import BRAJ

COUNTS = ("likes", "dislikes", "soft", "fair", "stiff", "sends")


@pytest.fixture
async def post(club):
    return (await club.admin.slash(club.wall, "grade", climb=BRAJ, angle=40)).response


async def totals(club):
    (row,) = await club.data_set()
    return {name: row[name] for name in COUNTS if row[name]}


def text_of(result):
    return result.response.embeds[0].description


async def test_votes_count_once_cancel_and_survive_a_restart(club, post):
    first, second, _ = club.members
    assert await totals(club) == {}
    for emoji in ("👍", "👍🏽", "⬆", "✅", "🎉"):
        await first.react(post, emoji)
    await club.restart()
    for emoji in ("👍", "👎", "⬇️", "⬆️"):
        await second.react(post, emoji)
    assert await totals(club) == {"likes": 1, "stiff": 1, "sends": 1}
    await first.unreact(post, "👍")
    await second.unreact(post, "👍")
    assert await totals(club) == {"likes": 1, "dislikes": 1, "stiff": 1, "sends": 1}


async def test_the_same_climb_posted_twice_is_one_climb(club, post):
    again = (await club.admin.slash(club.wall, "grade", climb=BRAJ.upper(), angle=40)).response
    await club.admin.react(post, "👍")
    await club.admin.react(again, "👍")
    assert await totals(club) == {"likes": 1}


async def test_consensus_appears_with_three_grades_and_goes_again(club, post):
    async def say(member, value):
        menu = (await member.click(post, label="My grade")).response
        await member.select(menu, [value])
        await club.env.bot.votes.follow_up()
        return club.wall.history()[0].content

    assert [await say(m, v) for m, v in zip(club.members, ("22", "23", "25"), strict=True)] == [
        "",
        "",
        "Club consensus: 7a+ / V7 from 3 climbers",
    ]
    assert await say(club.members[0], "none") == ""


async def test_a_stiff_wall_shows_beside_the_standard_grade(club):
    for seed in range(4):
        post = (await club.admin.slash(club.wall, "set", seed=seed)).response
        for member in club.members:
            await member.react(post, "⬆️")
    await club.env.bot.votes.follow_up()
    assert "stiff)" in text_of(await club.admin.slash(club.wall, "grade", climb=BRAJ))
    other = club.env.create_guild()
    visitor = other.add_member(club.env.create_user("visitor"))
    assert "stiff" not in text_of(
        await visitor.slash(other.create_text_channel("wall"), "grade", climb=BRAJ)
    )


async def test_standings_stay_in_their_server(club, post):
    member = club.members[0]
    await member.react(post, "✅")
    await member.react(post, "👍")
    assert f"<@{member.id}> · 1 sent" in text_of(await member.slash(club.wall, "leaderboard"))
    assert f"/{post.id})" in text_of(await member.slash(club.wall, "best", period="week"))
    assert f"<@{member.id}>" in text_of(await member.slash(club.wall, "recap"))
    assert (await member.slash(club.wall, "logbook")).response.attachments
    other = club.env.create_guild()
    elsewhere, there = other.add_member(member.user), other.create_text_channel("wall")
    for command in ("leaderboard", "best", "logbook", "recap"):
        assert text_of(await elsewhere.slash(there, command)).startswith("No")


async def test_setup_gives_defaults_that_a_member_can_override(club):
    admin, member = club.admin, club.members[0]
    await admin.slash(
        club.wall, "setup wall", board="tension-1", size="Short", angle=30, fixed=True
    )
    await admin.slash(club.wall, "setup wall", board="moon-2016", main=False)
    await admin.slash(club.wall, "setup scale", scale="v")
    post = (await member.slash(club.wall, "set", grade="V5")).response
    assert " · V" in post.embeds[0].title and post.embeds[0].title.endswith("at 30°")
    assert "size_id=4" in post.components[0]["components"][0]["url"]
    assert "MoonBoard 2016" in text_of(
        await member.slash(club.wall, "grade", climb="A5 B8 E12 G15 I18")
    )
    await member.slash(club.wall, "my wall", board="moon-2024")
    await member.slash(club.wall, "my scale", scale="font")
    assert "MoonBoard 2024" in text_of(await member.slash(club.wall, "set"))
    assert "Tension" in text_of(await admin.slash(club.wall, "set"))
    assert "MoonBoard 2024" not in text_of(await member.slash(club.wall, "my reset"))
    assert "Tension" not in text_of(
        await admin.slash(club.wall, "setup remove-wall", board="tension-1")
    )


async def test_setup_is_for_managers_even_if_the_server_opens_it(club):
    (setup,) = [each for each in await club.env.bot.tree.fetch_commands() if each.name == "setup"]
    club.guild.set_command_permissions(setup, {club.members[0]: True})
    refused = (await club.members[0].slash(club.wall, "setup scale", scale="v")).response
    assert refused.ephemeral and "manage the server" in refused.content


async def test_setup_names_missing_permissions(club):
    denied = discord.PermissionOverwrite(attach_files=False, add_reactions=False)
    bare = club.guild.create_text_channel("bare", overwrites={club.guild.default_role: denied})
    assert "Add Reactions, Attach Files" in text_of(await club.admin.slash(bare, "setup show"))


async def test_daily_preview_is_what_now_posts_once(club):
    admin, today = club.admin, datetime.now(UTC)
    assert "/setup daily" in (await admin.slash(club.wall, "daily now")).response.content
    await admin.slash(club.wall, "setup wall", board="moon-2016")
    role = club.guild.create_role("climbers", mentionable=True)
    options = {"timezone": "utc", "ladder": True, "thread": True, "recap": False, "role": role}
    await admin.slash(club.wall, "setup daily", time="23:59", grades="6B+-7B", **options)
    assert "paused" in (await admin.slash(club.wall, "daily pause")).response.content
    if today.hour == 23 and today.minute >= 58:
        pytest.skip("the post was due already")
    preview = text_of(await admin.slash(club.wall, "daily preview")).splitlines()
    await admin.slash(club.wall, "daily now")
    assert "already" in (await admin.slash(club.wall, "daily now")).response.content
    assert "23:59" in (await admin.slash(club.wall, "daily resume")).response.content
    posts = [each for each in club.wall.history() if each.embeds]
    assert [each.embeds[0].title for each in posts] == preview
    assert [role.mention in each.content for each in posts] == [True, False, False]
    assert all(len(each.reactions) == 6 for each in posts) and len(club.wall.threads) == 3


async def test_a_member_downloads_and_erases_their_data_for_good(club, post, settings):
    member, other, _ = club.members
    await member.react(post, "👍")
    await other.react(post, "👍")
    await member.slash(club.wall, "my scale", scale="v")
    notice = (await member.slash(club.wall, "privacy")).response
    assert "train the models" in notice.embeds[0].description
    file = (await member.click(notice, label="Download my data")).response.attachments[0]
    data = json.loads(await file.read())
    assert [each["emoji"] for each in data["reactions"]] == ["👍"] and len(data["scales"]) == 1
    confirm = (await member.click(notice, label="Erase my data")).response
    await member.click(confirm, label="Yes, erase my data")
    await club.restart()
    assert await totals(club) == {"likes": 1}
    await member.react(post, "✅")
    await club.restart()
    assert await totals(club) == {"likes": 1, "sends": 1}


async def test_a_removed_server_is_erased_after_the_stated_time(club, post, db):
    await club.env.bot.privacy.on_guild_remove(club.env.bot.guilds[0])
    for days, climbs in ((privacy.REMOVED_DAYS - 1, 1), (privacy.REMOVED_DAYS + 1, 0)):
        await privacy.erase_expired(db, time.time() + days * 86_400)
        assert len(await club.data_set()) == climbs
