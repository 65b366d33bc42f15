import gzip
import json

import pytest

from boards.errors import UserError
from boards.listing import Stats
from sources.catalogues import read_catalogue
from sources.listings import Skipped
from tests.support import BRAJ, MOON, MOON_FRAMES, SHARED, needs_shared, write_snapshot


def read(path, board=None):
    skipped = Skipped()
    return list(read_catalogue(path, board, skipped)), skipped.reasons


def test_a_snapshot_says_what_it_skipped(tmp_path):
    plain = write_snapshot(tmp_path / "s.db")
    (tmp_path / "packed").write_bytes(gzip.compress(plain.read_bytes()))
    listings, reasons = read(plain)
    assert read(tmp_path / "packed")[0] == listings and len(listings) == 60
    assert (listings[0].name, listings[0].climb.frames) == ("Proj Braj", BRAJ)
    assert reasons == {"A draft, unlisted or hidden.": 2, "A route or circuit.": 1}


@pytest.mark.parametrize("spell", [str, lambda key: key[0].lower() + key[1:]])
def test_moonboard_json_in_both_spellings(tmp_path, spell):
    def keyed(**fields):
        return {spell(key): value for key, value in fields.items()}

    moves = [
        keyed(Description=at, IsStart=at == "A5", IsEnd=at == "I18")
        for at in ("A5", "B8", "E12", "G15", "I18")
    ]
    angle = keyed(Description="25° MoonBoard")
    problem = keyed(
        Name="One",
        Grade="6B+",
        Repeats=7,
        Moves=moves,
        Holdsetup=keyed(Id=1),
        MoonBoardConfiguration=angle,
    )
    (tmp_path / "p.json").write_text(json.dumps(keyed(Data=[problem, keyed(Moves=3)])), "utf-8-sig")
    (listing,), reasons = read(tmp_path / "p.json")
    assert (listing.climb.board, listing.climb.frames) == (MOON, MOON_FRAMES)
    assert listing.stats == (Stats(25, 19, 7, None, False),) and reasons.total() == 1


def test_csv_with_decimal_commas(tmp_path):
    lines = [
        "Name;Frames;Angle;Difficulty;Ascents;Quality",
        f"One;{BRAJ};40°;22,5;1.200;2,5",
        f"Two;{BRAJ};;22;1;",
    ]
    (tmp_path / "c.csv").write_text("\n".join(lines), "utf-8")
    (listing,), reasons = read(tmp_path / "c.csv")
    assert listing.stats == (Stats(40, 22.5, 1200, 2.5, False),)
    assert reasons == {"It has a grade but no angle.": 1}


@pytest.mark.parametrize(
    "content", [b'{"Data": [', b"\x1f\x8bxx", b"SQLite format 3\0xx", b"\0\1\2" * 9]
)
def test_broken_files_are_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UserError):
        read(tmp_path / "file")


@needs_shared
@pytest.mark.parametrize(
    ("name", "count"), [("kilter-app.sqlite3", 89), ("moonboard-site.json", 25)]
)
def test_the_real_samples(name, count):
    listings, reasons = read(SHARED / "samples" / name)
    assert len(listings) == count and not reasons and all(each.stats for each in listings)


def test_a_database_whose_schema_is_not_text_is_refused(tmp_path):
    path = write_snapshot(tmp_path / "snapshot.db")
    path.write_bytes(path.read_bytes().replace(b"WITHOUT ROWID", b"WITHOUT R\xfaWID"))
    with pytest.raises(UserError, match="damaged"):
        read(path)
