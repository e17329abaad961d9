"""Disk space: keeping some for the games in play, and some so that games can always be deleted.

Even a delete needs room: in the write-ahead log, or in the database for the log's checkpoint. So
a reserve file holds that much, and is given up for a delete that finds the disk full. The database
may not grow until the reserve is back, so its log can always be checkpointed and used again.
"""

import random
import shutil
import sqlite3
from pathlib import Path

MARGIN_BYTES = 256_000_000
"""What new games must leave free, or on a small disk, a tenth of it."""
RESERVE_BYTES = 4 * 2**20
PAGE_BYTES = 4096
PAGES_PER_MOVE = 8
"""The most new pages that an ordinary move may need."""
MAX_PAGES = 2**31 - 2


class DiskSpace:
    """The room that one database has."""

    def __init__(self, database: Path) -> None:
        self._reserve = database.with_suffix(".reserve")
        total, _, self._free = shutil.disk_usage(database.parent)
        self._margin = min(MARGIN_BYTES, total // 10)
        self._reserve_bytes = min(RESERVE_BYTES, self._margin // 4)
        self._may_grow = True
        self.checkpoint_pages = max(self._reserve_bytes // 2 // PAGE_BYTES, PAGES_PER_MOVE)
        """How long the log may get, so that the reserve has room for its checkpoint."""

    def measure(self, db: sqlite3.Connection) -> None:
        """Before a write: note the free space, and make the reserve if it is missing."""
        self._free = shutil.disk_usage(self._reserve.parent).free
        may_grow = self._reserve.exists() or self._make_reserve()
        if not (may_grow and self._may_grow):
            # SQLite raises a limit that is too low to the database's size.
            db.execute(f"PRAGMA max_page_count = {MAX_PAGES if may_grow else 1}")
        self._may_grow = may_grow

    def release_reserve(self) -> None:
        self._reserve.unlink(missing_ok=True)

    def is_disk_full(self) -> bool:
        return shutil.disk_usage(self._reserve.parent).free < self._reserve_bytes

    def is_nearly_full(self, db: sqlite3.Connection) -> bool:
        """Whether new games should be refused."""
        lacking = self._margin - self._free
        return lacking > 0 and _free_pages(db) * PAGE_BYTES < lacking

    def is_full(self, db: sqlite3.Connection) -> bool:
        """Whether moves may be refused, though a smaller write could still succeed."""
        return not self._may_grow and not has_free_pages(db)

    def _make_reserve(self) -> bool:
        if self._free < 2 * self._reserve_bytes:
            return False
        try:
            self._reserve.touch(mode=0o600)
            self._reserve.write_bytes(random.randbytes(self._reserve_bytes))  # Zeros compress.
        except OSError:
            self.release_reserve()
            return False
        return True


def has_free_pages(db: sqlite3.Connection) -> bool:
    """Whether a move fits in the database as it is."""
    return _free_pages(db) >= PAGES_PER_MOVE


def _free_pages(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA freelist_count").fetchone()[0])
