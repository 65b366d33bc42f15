import pytest

from boards.errors import UserError
from sources.tables import read_table


def rows(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    return [
        (row.get("frames"), row.get("angle"))
        for row in read_table(tmp_path / "t.csv", "frames", ["angle"])
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'frames,angle\n"A5, B8",40°\n',
        "My climbs, 2026\r\n\r\nName;Angle (°);FRAMES\r\n;;\r\nCafé;40°;A5, B8\r\n\r\n",
        "sep=\t\n Frames \tangle\t\nA5, B8\t40°\t\n",
        '"frames", "angle"\r"A5, B8", "40°"',
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert rows(tmp_path, text.encode(encoding)) == [("A5, B8", "40°")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"holds,angle\nA5,40", "column called frames"),
        (b"frames,angle,Angle\nA5,40,25", "two columns"),
        (b"frames,angle\nA5,B8,40", "quote cells"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        rows(tmp_path, content)
