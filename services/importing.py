"""Fills the catalogue, from a file or from Boardsesh."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from boards.batch import ClimbBatch, Floats, Ints
from boards.board import Board
from boards.errors import UserError
from boards.listing import Listing
from boards.registry import all_boards
from db.catalogue_builder import CatalogueBuilder
from services.calendar import DAY_SECONDS
from services.engine import Engine
from services.settings import Settings
from services.upkeep import exclusively
from sources.catalogues import read_catalogue
from sources.listings import Skipped
from sources.snapshots import Snapshot, download, fetch_manifest

CHUNK = 2000


@dataclass
class Report:
    listed: dict[Board, int] = field(default_factory=dict)  # climbs now in each catalogue
    skipped: Skipped = field(default_factory=Skipped)


def import_file(engine: Engine, path: Path, board: Board | None) -> Report:
    """Adds the file's climbs to those already listed."""
    report = Report()
    with exclusively(engine.settings, "import"):
        _build(engine, read_catalogue(path, board, report.skipped), report, afresh=False)
    return report


def synced_boards(settings: Settings) -> list[Board]:
    """Those that the operator has opted in to, by syncing them once."""
    return [board for board in all_boards() if _stamp(settings, board).exists()]


def is_due(settings: Settings, board: Board) -> bool:
    stamp = _stamp(settings, board)
    return not stamp.exists() or time.time() - stamp.stat().st_mtime >= DAY_SECONDS


def stop_syncing(settings: Settings, board: Board) -> None:
    _stamp(settings, board).unlink(missing_ok=True)


def sync(
    engine: Engine, boards: Iterable[Board]
) -> Iterator[tuple[Board, Report | UserError | None]]:
    """Replaces each board's catalogue with its snapshot. None: it was downloaded within a day."""
    settings, manifest = engine.settings, None
    with exclusively(settings, "import"):
        for board in boards:
            if not is_due(settings, board):
                yield board, None
                continue
            manifest = manifest or fetch_manifest(str(settings.manifest_url))
            try:
                yield board, _sync_one(engine, board, manifest.snapshot(board))
            except UserError as error:
                yield board, error


def _sync_one(engine: Engine, board: Board, snapshot: Snapshot) -> Report:
    report, counts = Report(), {name: table.row_count for name, table in snapshot.tables.items()}
    path = (
        engine.settings.data_dir / "snapshot.download"
    )  # one name, so that a kill leaves one file
    try:
        download(snapshot, path, board.title)
        _build(engine, read_catalogue(path, board, report.skipped, counts), report, afresh=True)
    finally:
        path.unlink(missing_ok=True)
    _stamp(engine.settings, board).touch()
    return report


def _build(engine: Engine, listings: Iterable[Listing], report: Report, afresh: bool) -> None:
    def estimate(batch: ClimbBatch, angles: Ints) -> Floats:
        return engine.models.grader.estimate(batch, angles).smooth

    engine.settings.catalogue_dir.mkdir(exist_ok=True)
    builders: dict[Board, CatalogueBuilder] = {}
    with ExitStack() as stack:
        for board, chunk in _chunks(tqdm(listings, "Reading", unit=" climbs", delay=2)):
            if board not in builders:
                builder = CatalogueBuilder(board, engine.settings.catalogue_file(board), afresh)
                builders[board] = stack.enter_context(closing(builder))
            builders[board].add(chunk)
        if not builders:
            reasons = " ".join(reason for reason, _ in report.skipped.reasons.most_common(2))
            raise UserError(f"The file has no climb that can be listed. {reasons}".strip())
        report.listed = {board: builder.build(estimate) for board, builder in builders.items()}
        for builder in builders.values():
            builder.publish()


def _chunks(listings: Iterable[Listing]) -> Iterator[tuple[Board, list[Listing]]]:
    waiting: dict[Board, list[Listing]] = defaultdict(list)
    for listing in listings:
        board = listing.climb.board
        waiting[board].append(listing)
        if len(waiting[board]) >= CHUNK:
            yield board, waiting.pop(board)
    yield from waiting.items()


def _stamp(settings: Settings, board: Board) -> Path:
    return settings.catalogue_file(board).with_suffix(".synced")
