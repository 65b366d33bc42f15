"""The models and catalogues that answer requests."""

import logging
from pathlib import Path

import torch

from boards.board import Board
from boards.errors import UserError
from boards.registry import all_boards
from db.catalogue import Catalogue
from inference.models import Models
from services.settings import Settings

log = logging.getLogger(__name__)


def tuned_versions(settings: Settings) -> list[Path]:
    """Each adopted fine-tuning is a numbered folder. The last one is in use."""
    return sorted(settings.tuned_dir.glob("[0-9][0-9][0-9][0-9][0-9][0-9]"))


def base_models(settings: Settings) -> Models:
    return Models(*filter(None, [settings.weights_dir]))


def use_one_thread() -> None:
    """The networks are so small that a second thread costs one request more than it gains."""
    torch.set_num_threads(1)


class Engine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._tuned = tuned_versions(settings)[-1:]
        self.models = Models(*self._tuned, *base_models(settings).folders)
        self.catalogues: dict[Board, Catalogue] = {}
        self._catalogue_times: dict[Board, int] = {}
        self._open_catalogues()

    def load(self) -> None:
        """Reads every weights file now. Damaged fine-tuned weights give way to the base ones."""
        self.models = self._loaded()

    def refresh(self) -> None:
        """Takes up weights and catalogues that another process has put in place."""
        self._open_catalogues()
        if (tuned := tuned_versions(self.settings)[-1:]) != self._tuned:
            self._tuned = tuned
            self.load()

    def _loaded(self) -> Models:
        base = base_models(self.settings)
        models = Models(*self._tuned, *base.folders)
        try:
            versions = models.load_all()
        except UserError as error:
            if not self._tuned:
                raise
            log.error("%s Using the base weights; run `cruxbot rollback`.", error)
            models, versions = base, base.load_all()
        log.info("Weights: %s", ", ".join(f"{name} {each}" for name, each in versions.items()))
        return models

    def _open_catalogues(self) -> None:
        paths = {board: self.settings.catalogue_file(board) for board in all_boards()}
        times = {board: path.stat().st_mtime_ns for board, path in paths.items() if path.exists()}
        if times != self._catalogue_times:
            catalogues = {}
            for board in times:
                try:
                    catalogues[board] = Catalogue(board, paths[board])
                except UserError as error:
                    log.error("%s", error)
            self.catalogues, self._catalogue_times = catalogues, times
