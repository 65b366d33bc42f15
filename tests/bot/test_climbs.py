import io
import re

import pytest
from PIL import Image

from boards.grades import Scale
from services.grading import grade
from services.pictures import climb_picture
from services.reading import Subject
from tests.support import BRAJ, BRAJ_CLIMB, KILTER, MOON_FRAMES, MOON_TEXT, uuid_of

VOTE_EMOJI = ["👍", "👎", "⬇️", "🎯", "⬆️", "✅"]


def frames_of(post):
    return re.search(r"(p\d+r\d+)+", post.embeds[0].fields[-1].value)[0]


def holds_of(post):
    return set(re.findall(r"p(\d+)", frames_of(post)))


def private_text(result):
    message = result.followups[-1] if result.followups else result.response
    assert message.ephemeral
    return message.content


async def test_grade_answers_with_a_picture_and_voting_reactions(club):
    result = await club.admin.slash(club.wall, "grade", climb=BRAJ, angle=40)
    post = result.response
    assert not post.ephemeral
    assert re.fullmatch(r"[67][abc]\+? / V\d at 40°", post.embeds[0].title)
    assert frames_of(post) == BRAJ
    assert Image.open(io.BytesIO(await post.attachments[0].read())).format == "PNG"
    assert [str(each.emoji) for each in club.wall.last_message.reactions] == VOTE_EMOJI


async def test_a_guessed_angle_or_board_is_named(club):
    post = (await club.admin.slash(club.wall, "set", grade="V4")).response
    assert "No board was given, so this is on the Kilter Original" in post.embeds[0].description
    assert "No angle was given, so this is at 40°" in post.embeds[0].description


@pytest.mark.parametrize("model", ["gpt", "ddpm", "vae"])
async def test_set_is_repeatable_and_can_show_how_it_was_made(club, model):
    options = {"grade": "7A", "angle": 40, "board": "moon-2016", "model": model, "seed": 7}
    first, second = [(await club.admin.slash(club.wall, "set", **options)).response for _ in "12"]
    assert frames_of(first) == frames_of(second)
    assert "Unclimbed" in first.embeds[0].description
    assert "Feet follow hands" in first.embeds[0].description
    made = (await club.admin.click(first, label="How it was made")).response
    assert made.ephemeral
    assert Image.open(io.BytesIO(await made.attachments[0].read())).n_frames > 4


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("grade", {}, "empty"),
        ("grade", {"climb": BRAJ[:-3]}, "cut off"),
        ("grade", {"climb": BRAJ, "angle": 42}, "no angle"),
        ("grade", {"climb": "A5 B8 E12"}, "name the board"),
        ("grade", {"climb": "proj braj"}, "cruxbot sync"),
        ("set", {"board": "moon-2016", "grade": "4a"}, "no climbs graded"),
        ("set", {"board": "spray"}, "no board called"),
        ("set", {"with": "p1145r12p1163r12p1146r12"}, "at most 2 start"),
        ("set", {"board": "moon-2016", "with": "A5", "holds": 3, "avoid": "A5"}, "avoided"),
        ("find", {}, "no catalogue"),
    ],
)
async def test_mistakes_get_a_private_message(club, command, options, cause):
    assert cause in private_text(await club.admin.slash(club.wall, command, **options))
    assert club.wall.history() == []


async def test_a_request_that_fails_late_leaves_nothing_public(club):
    far_apart = {"with": "p1073r12p1379r14", "holds": 3}
    assert "No new climb fits" in private_text(
        await club.admin.slash(club.wall, "set", **far_apart)
    )
    assert club.wall.history() == []


async def test_buttons_work_after_a_restart(club):
    post = (await club.admin.slash(club.wall, "set", grade="6c", seed=1)).response
    await club.restart()
    for label in ("Easier", "Harder", "Remix"):
        remix = (await club.members[0].click(post, label=label)).response
        assert len(holds_of(post)) / 2 < len(holds_of(remix) & holds_of(post))
        assert holds_of(remix) != holds_of(post)
    another = (await club.members[0].click(post, label="Another")).response
    assert "asked for 6c" in another.embeds[0].description
    for label, text in (("Why", "Hardest hold"), ("Chances", "%"), ("Angles", "70°")):
        detail = (await club.members[0].click(post, label=label)).response
        assert detail.ephemeral and detail.attachments and text in detail.embeds[0].description
    assert len(await club.data_set()) == 5


async def test_mirror_is_a_new_post_with_the_same_grade(club):
    post = (await club.admin.slash(club.wall, "set", board="tension-1", seed=1)).response
    mirror = (await club.admin.click(post, label="Mirror")).response
    assert frames_of(mirror) != frames_of(post)
    assert post.embeds[0].title.endswith(mirror.embeds[0].title)


async def test_each_climb_of_a_workout_opens_as_a_post(club):
    sheet = (
        await club.admin.slash(club.wall, "workout", grade="7a", shape="pyramid", count=3)
    ).response
    assert await club.data_set() == []
    keys = [each["custom_id"] for each in sheet.components[0]["components"]]
    opened = [(await club.admin.click(sheet, custom_id=key)).response for key in keys]
    asked = [re.search(r"asked for (\S+)", each.embeds[0].description)[1] for each in opened]
    assert asked == ["6c+", "7a", "6c+"]
    assert len(await club.data_set()) == 3


async def test_remix_between_and_map(club):
    ask = club.admin.slash
    remix = (await ask(club.wall, "remix", climb=BRAJ, change="easier")).response
    assert len(holds_of(remix) & set(map(str, BRAJ_CLIMB.hold_ids))) >= 5
    blend = (await ask(club.wall, "between", first=BRAJ, second=frames_of(remix))).response
    assert "VAE" in blend.embeds[0].description
    held = (await ask(club.wall, "map", board="moon-2016", grade="7A")).response
    assert held.attachments and "Holds used most at 7A" in held.embeds[0].description


async def test_a_very_long_climb_fits_discords_limits(club):
    frames = "".join(f"p{hold.id}r13" for hold in KILTER.holds)
    post = (await club.admin.slash(club.wall, "grade", climb=frames)).response
    assert "unlike a real climb" in post.embeds[0].description
    assert await post.attachments[1].read() == frames.encode()


async def test_grade_reads_its_own_picture(club, engine):
    picture = climb_picture(grade(engine.models, Subject(BRAJ_CLIMB, 25)), Scale.FONT).encode()
    message = await club.admin.send(club.wall, "look", attachments=[("climb.png", picture)])
    post = (await club.admin.context_menu(club.wall, "Grade this climb", message)).response
    assert frames_of(post) == BRAJ and post.embeds[0].title.endswith("at 25°")
    post = (await club.admin.slash(club.wall, "grade", screenshot=("climb.png", picture))).response
    assert frames_of(post) == BRAJ
    refused = await club.admin.slash(club.wall, "grade", screenshot=("climb.png", picture[:900]))
    assert "not a whole" in private_text(refused)


async def test_context_menu_finds_holds_among_words(club):
    await club.admin.slash(club.wall, "setup wall", board="moon-2016")
    message = await club.admin.send(
        club.wall, f"has anyone here tried this one yet? {MOON_TEXT} so good"
    )
    post = (await club.admin.context_menu(club.wall, "Grade this climb", message)).response
    assert frames_of(post) == MOON_FRAMES


async def test_names_autocomplete_and_show_the_community_grade(club, catalogued):
    choices = await club.admin.autocomplete(club.wall, "grade", "climb", "porj bra")
    assert choices[0]["value"] == uuid_of(1) and choices[0]["name"].startswith("Proj Braj · 7a+")
    post = (await club.admin.slash(club.wall, "grade", climb=choices[0]["value"])).response
    assert "Community: 7a+ / V7 from 1,000 ascents" in post.embeds[0].description
    assert r"Set by a\_setter" in post.embeds[0].description


async def test_find_lists_climbs_as_text_and_opens_them(club, catalogued):
    found = (await club.admin.slash(club.wall, "find", grade="6b")).response
    listed = found.embeds[0].description
    assert "@everyone" not in listed and "http://" not in listed and r"\*\*\[x\]" in listed
    post = (await club.admin.select(found, [uuid_of(6)])).response
    assert "@everyone" not in post.embeds[0].title and post.attachments


@pytest.mark.parametrize(
    ("option", "typed", "filled", "expected"),
    [
        ("board", "mini 25", {}, ["moon-mini-2025"]),
        ("angle", "", {"board": "moon-2016"}, [25, 40]),
        ("grade", "v7", {}, ["7a+"]),
        ("size", "7x10", {}, ["14"]),
        ("style", "traverse, few", {}, ["traverse, few feet"]),
        ("sets", "bolt", {}, ["Bolt Ons"]),
    ],
)
async def test_options_autocomplete(club, option, typed, filled, expected):
    choices = await club.admin.autocomplete(club.wall, "set", option, typed, **filled)
    assert [choice["value"] for choice in choices] == expected


async def test_help_and_about(club):
    assert (
        "/set grade: V5"
        in (await club.admin.slash(club.wall, "help")).response.embeds[0].description
    )
    assert "torch 2" in (await club.admin.slash(club.wall, "about")).response.embeds[0].description
