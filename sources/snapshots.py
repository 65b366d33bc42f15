"""Downloads Boardsesh's nightly snapshots. It has only ever run against a local stand-in."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.request import Request, urlopen

from pydantic import BaseModel, ConfigDict, HttpUrl, ValidationError
from pydantic.alias_generators import to_camel
from tqdm import tqdm

from boards.board import Board
from boards.errors import UserError
from sources.catalogues import MAX_DATABASE_BYTES

FORMAT_VERSION = 2
MAX_MANIFEST_BYTES = 2**20
TIMEOUT_SECONDS = 60


class _Json(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Table(_Json):
    row_count: int


class Snapshot(_Json):
    board_type: str
    layout_id: int
    url: HttpUrl
    bytes: int
    uncompressed_bytes: int | None = None
    tables: dict[str, Table]


class Manifest(_Json):
    format_version: int
    entries: list[Snapshot]

    def snapshot(self, board: Board) -> Snapshot:
        for entry in self.entries:
            if (entry.board_type, entry.layout_id) == (board.maker, board.layout_id):
                return entry
        raise UserError(f"Boardsesh has no snapshot of {board.title}.")


def fetch_manifest(url: str) -> Manifest:
    with _response(url) as response:
        content = response.read(MAX_MANIFEST_BYTES)
    try:
        manifest = Manifest.model_validate_json(content)
    except ValidationError as error:
        raise UserError(f"{url} is not a snapshot manifest that Cruxbot can read.") from error
    if manifest.format_version != FORMAT_VERSION:
        raise UserError(f"The manifest has format {manifest.format_version}; upgrade Cruxbot.")
    return manifest


def download(snapshot: Snapshot, target: Path, title: str) -> None:
    """The file may arrive gzipped or already decoded, so either of its two sizes is right."""
    sizes = {snapshot.bytes, snapshot.uncompressed_bytes or snapshot.bytes}
    if max(sizes) > MAX_DATABASE_BYTES:
        raise UserError(f"The snapshot of {title} is larger than 4 GB.")
    with (
        _response(str(snapshot.url)) as response,
        target.open("wb") as file,
        tqdm(desc=title, total=response.length, unit="B", unit_scale=True) as bar,
    ):
        chunk = response.read(2**18)
        size_is_known = snapshot.uncompressed_bytes or chunk.startswith(b"\x1f\x8b")
        while chunk:
            bar.update(file.write(chunk))
            if file.tell() > (max(sizes) if size_is_known else MAX_DATABASE_BYTES):
                raise UserError(f"The download of {title} is larger than its manifest says.")
            chunk = response.read(2**18)
        if file.tell() < snapshot.bytes or (size_is_known and file.tell() not in sizes):
            raise UserError(f"The download of {title} was cut off at {file.tell():,} bytes.")


@contextmanager
def _response(url: str) -> Iterator[HTTPResponse]:
    request = Request(url, headers={"User-Agent": "cruxbot"})  # noqa: S310 (validated as HttpUrl)
    try:
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:  # noqa: S310
            yield response
    except (OSError, HTTPException) as error:
        raise UserError(f"Could not download {url}: {error}.") from error
