"""One window to a project. Commands that only read it need no lock."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from annotator_app.errors import UserError
from annotator_app.folders import FOLDERS


class AlreadyOpenError(UserError):
    """Nothing is wrong with the project itself."""


def lock_project(path: Path) -> QLockFile:
    """The lock is kept out of the project's folder, which people copy and sync."""
    folder = FOLDERS.user_cache_path / "locks"
    with suppress(OSError):  # Having nowhere to put a lock is no reason to refuse to work.
        folder.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(folder / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()))
    lock.setStaleLockTime(0)  # Stale once its process is gone, and never through age.
    if not lock.tryLock(0) and lock.error() is QLockFile.LockError.LockFailedError:
        raise AlreadyOpenError(f"{path} is already open in another window.")
    return lock
