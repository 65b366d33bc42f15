"""Writes reactions to the database in batches, in the order in which they happened."""

import asyncio
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bot.pending import Pending
from db import reactions
from db.database import Database, StorageError
from db.reactions import Change

log = logging.getLogger(__name__)

MOST_UNSAVED = 500_000  # beyond that, reconciliation at the next start recovers them
PUBLISHING_SECONDS = 5


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._unsaved: list[Change] = []
        self._saving = asyncio.Lock()
        self.publishing = Pending()  # messages that are out, but not yet stored as posts
        self._watchers: dict[object, tuple[int, list[Change]]] = {}
        self.changed: set[int] = set()  # messages whose consensus may be out of date
        self.failing = False

    async def record(self, change: Change) -> None:
        if len(self._unsaved) < MOST_UNSAVED:
            self._unsaved.append(change)
        for message_id, since in self._watchers.values():
            if message_id == change.message_id:
                since.append(change)
        if not self._saving.locked() and not self.failing:
            await self.flush()

    async def flush(self) -> None:
        """What cannot be written, on a full disk say, is kept for the next flush."""
        async with self._saving:
            while count := len(self._unsaved):
                await self.publishing.wait(PUBLISHING_SECONDS)
                batch = self._unsaved[:count]
                try:
                    await reactions.apply_changes(self._db, batch)
                except StorageError as error:
                    log.error("Cannot store %d reactions yet: %s", count, error)
                    self.failing = True
                    return
                del self._unsaved[:count]
                self.changed |= {change.message_id for change in batch}
            self.failing = False

    @contextmanager
    def watching(self, message_id: int) -> Iterator[list[Change]]:
        """Collects what happens to a message while its reactions are being fetched."""
        key, since = object(), list[Change]()
        self._watchers[key] = message_id, since
        try:
            yield since
        finally:
            del self._watchers[key]

    async def replace(
        self, message_id: int, present: Collection[Change], since: list[Change]
    ) -> None:
        await self.flush()
        async with self._saving:
            await reactions.replace_reactions(self._db, message_id, present, list(since))
        self.changed.add(message_id)
        await self.flush()
