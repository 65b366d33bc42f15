import gzip
import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from boards.errors import UserError
from db.catalogue_builder import CatalogueBuilder
from services.importing import import_file
from services.profiles import Profile
from services.reading import read_subject
from services.setting import Seeds, SetOptions, make, read_order
from tests.support import BRAJ, KILTER, listed_climbs, uuid_of, write_snapshot


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A stand-in for Boardsesh on the loopback address."""
    (site := tmp_path / "site").mkdir()
    plain = write_snapshot(tmp_path / "new.db", listed_climbs(7)).read_bytes()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("CRUXBOT_MANIFEST_URL", f"{base}/manifest.json")

        def publish(serve=lambda packed: packed, **changes):
            packed = gzip.compress(plain)
            entry = {
                "boardType": "kilter",
                "layoutId": 1,
                "url": f"{base}/file",
                "bytes": len(packed),
            }
            entry |= {"uncompressedBytes": len(plain), "tables": {"board_climbs": {"rowCount": 10}}}
            (site / "manifest.json").write_text(
                json.dumps({"formatVersion": 2, "entries": [entry | changes]})
            )
            (site / "file").write_bytes(serve(packed))

        yield publish
        server.shutdown()


@pytest.mark.parametrize("serve", [lambda packed: packed, gzip.decompress])
def test_sync_replaces_the_catalogue_at_most_daily(catalogued, publish, cruxbot, serve):
    publish(serve)
    assert "7 climbs" in cruxbot("sync", "--board", "kilter").stdout
    assert len(catalogued.catalogues[KILTER].suggest("", 99, False)) == 60  # the open file is whole
    catalogued.refresh()
    assert len(catalogued.catalogues[KILTER]) == 7
    assert "less than a day" in cruxbot("sync").stdout
    os.utime(catalogued.settings.catalogue_file(KILTER).with_suffix(".synced"), (0, 0))
    assert "7 climbs" in cruxbot("sync").stdout
    cruxbot("sync", "--stop")
    assert cruxbot("sync").exit_code == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"serve": lambda packed: packed[:-50]}, "cut off"),
        ({"serve": lambda packed: packed * 99}, "larger than its manifest"),
        ({"serve": lambda packed: packed[:99] + bytes(len(packed) - 99)}, "damaged"),
        ({"tables": {"board_climbs": {"rowCount": 11}}}, "10 rows instead of 11"),
        ({"bytes": 2**40}, "larger than 4 GB"),
        ({"layoutId": 8}, "no snapshot"),
        ({"url": "file:///snapshot.db"}, "not a snapshot manifest"),
    ],
)
def test_a_bad_download_leaves_the_old_catalogue_whole(
    catalogued, publish, cruxbot, changes, cause
):
    path = catalogued.settings.catalogue_file(KILTER)
    before = path.read_bytes()
    publish(**changes)
    result = cruxbot("sync", "--board", "kilter")
    assert result.exit_code == 1 and cause in result.stderr
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_an_import_adds_to_the_catalogue_even_after_a_killed_one(catalogued, tmp_path):
    killed = CatalogueBuilder(KILTER, catalogued.settings.catalogue_file(KILTER), afresh=False)
    (tmp_path / "more.csv").write_text(
        f"uuid,name,frames,angle,grade\n{uuid_of(1)},Renamed,{BRAJ},20,6b\n"
    )
    assert import_file(catalogued, tmp_path / "more.csv", None).listed == {KILTER: 60}
    killed.close()
    catalogued.refresh()
    (listing,) = catalogued.catalogues[KILTER].named("renamed")
    assert [(each.angle, each.difficulty) for each in listing.stats] == [(20, 18), (40, 23)]


def test_names_links_and_holds_find_the_same_listing(catalogued):
    def read(text, board=None):
        return read_subject(catalogued, text, board, None, Profile())

    link = f"<https://kilterboardapp.com/climbs/{uuid_of(1)}>"
    assert {read(text).listing.uuid for text in ("“proj  BRAJ”.", "porj braj", link, BRAJ)} == {
        uuid_of(1)
    }
    assert read("b52").listing.name == "B52"
    assert "2 climbs have this name" in read("twin").notes[0]
    for text, board, cause in (
        ("filler", None, "did you mean"),
        (link, "tension-1", "is on the Kilter"),
    ):
        with pytest.raises(UserError, match=cause):
            read(text, board)


def test_set_never_returns_a_catalogued_climb(engine, tmp_path):
    order = read_order(engine, SetOptions("kilter", "6b"), Profile())
    first = make(engine, order, Seeds(1)).subject.climb
    (tmp_path / "one.csv").write_text(f"frames\n{first.frames}\n")
    import_file(engine, tmp_path / "one.csv", None)
    engine.refresh()
    assert make(engine, order, Seeds(1)).subject.climb.hold_ids != first.hold_ids
