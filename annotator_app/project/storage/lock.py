"""One writer to a project. Commands that only read it need no lock.

The lock is a small SQLite file beside the project, which says who holds it. What counts is the
system's lock on that file. So it works between accounts and computers wherever the project itself
does, and ends with its process, however that ends.

The file has a folder to itself. POSIX drops a lock once its process closes any handle on the file,
and a file dialog opens all the files that it lists, to choose their icons.
"""

import platform
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Final

from annotator_app.annotator_names import login_name
from annotator_app.errors import UserError
from annotator_app.project.storage.connection import connect, result_code

_ATTEMPTS: Final = 3
_WAIT_MS: Final = 100
_UNUSABLE: Final = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


class AlreadyOpenError(UserError):
    """Nothing is wrong with the project itself."""


@contextmanager
def locked(project: Path, holder: str) -> Iterator[None]:
    """`holder` names a window or a command. Having nowhere to put a lock is no reason to stop."""
    path = project.resolve().with_name(f".{project.resolve().name}.lock") / "holder"
    since = f"{datetime.now().astimezone():%Y-%m-%d %H:%M}"
    note = f"{holder} (account {login_name()} on {platform.node()}), since {since}"
    connection = None
    for _ in range(_ATTEMPTS):  # The last holder may remove the file just as it is opened.
        try:
            connection = _acquire(path, note.encode(errors="replace").decode())
            break
        except sqlite3.Error as error:
            if result_code(error) == sqlite3.SQLITE_BUSY:
                raise AlreadyOpenError(
                    f"{project} is already open in {_holder(path)}. "
                    "Try again once it is closed there."
                ) from None
            if result_code(error) in _UNUSABLE:
                _remove(path)
    try:
        yield
    finally:
        if connection:
            is_removed = _remove(path)  # While it is still ours, unless Windows forbids that.
            connection.close()
            if not is_removed:
                _remove(path)


def _acquire(path: Path, note: str) -> sqlite3.Connection:
    with suppress(OSError):
        path.parent.mkdir()
        path.parent.chmod(0o777)  # So that another account can take it over after a crash.
    connection = connect(path, "rwc")
    try:
        with suppress(OSError):
            path.chmod(0o666)
        connection.executescript(
            f"""PRAGMA busy_timeout = {_WAIT_MS}; PRAGMA synchronous = OFF;
                CREATE TABLE IF NOT EXISTS holder (id INTEGER PRIMARY KEY, note TEXT)"""
        )
        connection.execute("INSERT OR REPLACE INTO holder VALUES (1, ?)", (note,))
        connection.execute("BEGIN IMMEDIATE")  # Others can still read, but not begin to write.
    except BaseException:
        connection.close()
        raise
    return connection


def _holder(path: Path) -> str:
    with suppress(sqlite3.Error, TypeError), closing(connect(path, "ro")) as connection:
        return str(connection.execute("SELECT note FROM holder").fetchone()[0])
    return "another program"


def _remove(path: Path) -> bool:
    with suppress(OSError):
        path.unlink(missing_ok=True)
        with suppress(OSError):  # The next holder may be in it already.
            path.parent.rmdir()
        return True
    return False
