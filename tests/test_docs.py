import re

from cli.main import main
from scripts.reference import PAGE, reference
from services.settings import Settings

ROOT = PAGE.parents[1]


async def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == await reference()


def test_every_commands_help_has_an_example():
    assert [
        name for name, each in main.commands.items() if f"cruxbot {name}" not in each.help
    ] == []


def test_every_setting_is_documented():
    names = {f"CRUXBOT_{name.upper()}" for name in Settings.model_fields if name != "token"}
    for page in (".env.example", "docs/operators.md"):
        assert set(re.findall(r"CRUXBOT_\w+", (ROOT / page).read_text(encoding="utf-8"))) == names


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *PAGE.parent.glob("*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
