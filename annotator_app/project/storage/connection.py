"""Connecting to a SQLite file, and telling the environment's faults from the program's own."""

import os
import sqlite3
import zlib
from pathlib import PurePath
from typing import Final, Literal
from urllib.parse import quote

from annotator_app import NAME

LOCK_WAIT_MS: Final = 3000
FAULTS: Final = {
    sqlite3.SQLITE_BUSY: "another program is using it",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened, or its folder is gone or read-only",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk reported an error",
    sqlite3.SQLITE_NOTADB: f"it is not a project of {NAME}",
    sqlite3.SQLITE_PERM: "permission was denied",
    sqlite3.SQLITE_READONLY: "it is read-only, or its folder is",
}
"""By SQLite's result code."""
_SIGNS_OF_DAMAGE: Final = (
    "no such table",
    "no such column",
    "no such stamp",
    "Could not decode",
    "unsupported file",
    "malformed JSON",
)


def connect(path: PurePath | None, mode: Literal["ro", "rw", "rwc"] = "rw") -> sqlite3.Connection:
    """With no path, to a new database in memory."""
    # Even slashes are escaped, or the server of a UNC path would be a host, which SQLite refuses.
    uri = f"file:{quote(os.fsencode(path), safe='')}?mode={mode}" if path else ":memory:"
    connection = sqlite3.connect(
        uri, uri=True, timeout=LOCK_WAIT_MS / 1000, isolation_level=None, check_same_thread=False
    )
    connection.create_function("crc32", 1, zlib.crc32, deterministic=True)
    return connection


def result_code(error: BaseException | None) -> int:
    """The primary one, or 0 for an error that is not SQLite's."""
    is_unreadable = isinstance(error, sqlite3.Error) and str(error).startswith(_SIGNS_OF_DAMAGE)
    if is_unreadable or isinstance(error, UnicodeDecodeError):
        return sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
