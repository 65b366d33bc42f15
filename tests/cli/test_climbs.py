import subprocess
import sys

import pytest
from PIL import Image

from tests.support import BRAJ, MOON_TEXT, json_lines

CONTRACT = {"board", "angle", "frames", "difficulty", "font", "v", "low", "high"}


def test_grade_keeps_the_contract_and_touches_no_data(cruxbot, settings, tmp_path):
    (answer,) = json_lines(
        cruxbot("grade", BRAJ, "--angle", 40, "--json", "--image", "a.png").stdout
    )
    assert answer.keys() >= CONTRACT and "warning" not in answer
    assert answer["low"] < answer["difficulty"] < answer["high"]
    assert answer["difficulty"] == pytest.approx(23, abs=2.5)
    assert Image.open(tmp_path / "a.png").width == 640 and not settings.data_dir.exists()
    (again,) = json_lines(cruxbot("grade", "--screenshot", "a.png", "--json").stdout)
    assert again["difficulty"] == answer["difficulty"]


def test_no_climb_at_all_gets_a_warning_and_a_wide_range(cruxbot):
    real, absurd = (
        json_lines(cruxbot("grade", each, "--json").stdout)[0]
        for each in (BRAJ, "p1145r12p1386r14")
    )
    assert "gap of 2.9 m" in absurd["warning"]
    assert absurd["high"] - absurd["low"] > 2 * (real["high"] - real["low"])


def test_csv_answers_each_row_in_its_place(cruxbot, tmp_path):
    (tmp_path / "in.csv").write_text(
        f"Title\n\nFRAMES;Angle\n{BRAJ};20°\nnonsense;40\n\n{BRAJ};41\n{BRAJ};50\n", "utf-8-sig"
    )
    result = cruxbot("grade", "--csv", "in.csv", "--json")
    rows = json_lines(result.stdout)
    assert [row.get("angle", "error" in row) for row in rows] == [20, True, True, 50]
    assert result.exit_code == 1 and "line 7" in result.stderr
    assert rows[0]["difficulty"] < rows[3]["difficulty"]


def test_one_seed_covers_a_batch(cruxbot, tmp_path):
    (tmp_path / "in.csv").write_text("grade,angle\n7A,40\n7A,40\n4a,40\n8B,25\n")
    first, second, other = (
        json_lines(
            cruxbot(
                "set", "--board", "moon-2016", "--csv", "in.csv", "--seed", seed, "--json"
            ).stdout
        )
        for seed in (5, 5, 5 + 2**32)
    )
    assert first == second != other and first[0]["frames"] != first[1]["frames"]
    assert first[0].keys() >= CONTRACT and "no climbs graded 4A" in first[2]["error"]
    assert "rare at 25°" in first[3]["warning"]


def test_remix_goes_the_way_that_was_asked(cruxbot):
    def mean(*arguments):
        rows = json_lines(
            cruxbot("set", "--remix", BRAJ, "--seed", 1, "--count", 4, "--json", *arguments).stdout
        )
        return sum(row["difficulty"] for row in rows) / 4

    assert mean("--change", "easier") + 1 < mean() < mean("--change", "harder") - 1


def test_between_lies_between(cruxbot):
    left, right = MOON_TEXT, "start: K5 hands: K9 J12 K14 finish: K18"
    ends = ("start: A5 hands: A9 B12 A15 finish: A18", right)

    def column(*pair):
        rows = json_lines(
            cruxbot(
                "set", "--between", *pair, "--board", "2016", "--count", 8, "--seed", 1, "--json"
            ).stdout
        )
        ids = [int(part.split("r")[0]) for row in rows for part in row["frames"].split("p")[1:]]
        return sum((each - 1) % 11 for each in ids) / len(ids)

    assert column(ends[0], left) + 1 < column(*ends) < column(right, right) - 1


def test_pictures_and_details(cruxbot, tmp_path):
    assert (
        cruxbot(
            "set", "--board", "tb1", "--workout", "ladder", "--count", 4, "--image", "w.png"
        ).exit_code
        == 0
    )
    assert cruxbot("set", "--board", "tb1", "--animation", "m.gif").exit_code == 0
    assert (
        Image.open(tmp_path / "w.png").width == 1280 and Image.open(tmp_path / "m.gif").n_frames > 3
    )
    (why,) = json_lines(cruxbot("grade", BRAJ, "--show", "why", "--json").stdout)
    assert (
        all((tweak["change"] < 0) == tweak["added"] for tweak in why["why"]["tweaks"])
        and why["why"]["tweaks"]
    )
    assert "Hardest holds" in cruxbot("map", "--board", "kilter").stdout
    assert "14 (7x10)" in cruxbot("boards").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade"], "Give one of"),
        (["grade", BRAJ, "--image", "missing/a.png"], "does not exist"),
        (["grade", BRAJ, "--mirror"], "not a mirrored board"),
        (["set", "--board", "kilter", "--size", 14, "--with", "p1086r15"], "not on the 7x10"),
        (["set", "--board", "kilter", "--with", "p1353r12p1145r14"], "higher than every start"),
        (["set", "--board", "kilter", "--style", "big moves, small moves"], "opposites"),
        (["set", "--board", "kilter", "--holds", 99], "from 3 to 40"),
        (["set", "--board", "kilter", "--temperature", "nan"], "temperature"),
        (["set", "--board", "moon-2016", "--style", "few feet"], "no data"),
        (["set", "--board", "moon-2016", "--with", "start: E12"], "row 6 or lower"),
        (["run"], "DISCORD_TOKEN is not set"),
        (["export", "out.jsonl"], "no database"),
    ],
)
def test_refusals_name_their_cause(cruxbot, arguments, cause):
    result = cruxbot(*arguments)
    assert result.exit_code and cause in result.stderr and not result.stdout


def test_help_imports_nothing_heavy():
    script = "import sys, cli.main; print({'torch', 'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
