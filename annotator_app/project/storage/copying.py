"""Copying a database while somebody is at work in it."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Final

from annotator_app.errors import Progress
from annotator_app.project.storage.connection import connect

_PAGES_A_TURN: Final = 256
_TURNS_A_SYNC: Final = 2
_REST: Final = 5
"""Times as long as an attempt that was in vain."""
_LONGEST_REST_SECONDS: Final = 2


def copy_database(source: sqlite3.Connection, path: Path, progress: Progress) -> None:
    """It reads in short turns, and starts again if the source changes."""
    with closing(connect(path.resolve(), "rwc")) as copy:
        # Or the copy would be synced while the source is still held.
        copy.execute("PRAGMA synchronous = OFF")
        copy.execute("PRAGMA journal_mode = OFF")
        source.backup(copy, pages=_PAGES_A_TURN, progress=_Pacer(path, progress), sleep=0.05)
    _sync(path)


class _Pacer:
    """Called between the turns of a copy, to keep it out of the way of an annotator's commits."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self._path, self._progress = path, progress
        self._n_turns = self._n_done = 0
        self._started = time.monotonic()

    def __call__(self, status: int, left: int, total: int) -> None:
        self._progress(1 - left / max(total, 1))
        if total - left < self._n_done:  # It has had to start again, so somebody is at work.
            rest = _REST * (time.monotonic() - self._started)
            time.sleep(min(rest, _LONGEST_REST_SECONDS))
            self._started = time.monotonic()
        self._n_turns, self._n_done = self._n_turns + 1, total - left
        # Bit by bit, since a commit has to wait for all that the disk is being given.
        if self._n_turns % _TURNS_A_SYNC == 0:
            _sync(self._path)


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
