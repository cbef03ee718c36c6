"""A connection to a project file: upgrades, transactions, and faults in plain words."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, Final

from annotator_app import NAME
from annotator_app.errors import Progress, UserError, no_progress
from annotator_app.project.schema import APPLICATION_ID, MIGRATIONS

_Parameters = Sequence[object] | Mapping[str, object]

_IN_MEMORY: Final = ":memory:"
_LOCK_WAIT_MS: Final = 3000
_BRIEF_LOCK_WAIT_MS: Final = 10
_PAGES_A_TURN: Final = 256
_TURNS_A_SYNC: Final = 2
_REST: Final = 5
"""Times as long as an attempt that was in vain."""
_LONGEST_REST_SECONDS: Final = 2
_MOST_PARAMETERS: Final = 999
_FINGERPRINT: Final = """SELECT (SELECT json FROM setting WHERE name = 'project_id'),
                                (SELECT uuid FROM event ORDER BY id DESC LIMIT 1),
                                (SELECT max(id) FROM word), (SELECT max(id) FROM tag)"""
_NOT_A_PROJECT: Final = f"it is not a project of {NAME}"
_ENVIRONMENT_FAULTS: Final = {
    sqlite3.SQLITE_BUSY: "another program is using it",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened, or its folder is gone or read-only",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk reported an error",
    sqlite3.SQLITE_NOTADB: _NOT_A_PROJECT,
    sqlite3.SQLITE_PERM: "permission was denied",
    sqlite3.SQLITE_READONLY: "it is read-only, or its folder is",
}
_SIGNS_OF_DAMAGE: Final = (
    "no such table",
    "no such column",
    "Could not decode",
    "unsupported file",
)
_UNWRITABLE: Final = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY)


class Database:
    """One thread at a time may use it. No lock is held between calls, outside a transaction."""

    def __init__(self, path: Path | None, *, becoming: Path | None = None) -> None:
        """Open the file, or with `becoming`, create one that is to take that name.

        With no path, the database is a new one in memory.
        """
        self.path = becoming or path or Path(_IN_MEMORY)
        self._file = path.resolve() if path else None
        self._inode = _inode(self._file)
        mode = "rwc" if becoming else "rw"
        with self._plain_errors():
            self._connection = _connect(
                f"{self._file.as_uri()}?mode={mode}" if self._file else _IN_MEMORY
            )
        try:
            if path and not becoming and self.value("PRAGMA application_id") != APPLICATION_ID:
                raise self._error(_NOT_A_PROJECT)
            # The rollback journal, not WAL: a copy of the file must hold every commit. Its
            # deletion is the commit, and EXTRA is FULL with that deletion synced as well.
            self.execute("PRAGMA synchronous = EXTRA")
            self.execute("PRAGMA foreign_keys = ON")
            self._upgrade(is_new=bool(becoming or not path))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, parameters: _Parameters = ()) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def records(self, sql: str, parameters: _Parameters = ()) -> list[dict[str, Any]]:
        """Rows by the names of their columns."""
        with self._plain_errors():
            cursor = self._connection.execute(sql, parameters)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    def value(self, sql: str, parameters: _Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def execute(self, sql: str, parameters: _Parameters = ()) -> int:
        """Run a statement, and return the id of the row last inserted."""
        with self._plain_errors():
            return self._connection.execute(sql, parameters).lastrowid or 0

    def execute_many(self, sql: str, parameters: Iterable[_Parameters]) -> None:
        with self._plain_errors():
            self._connection.executemany(sql, parameters)

    def insert(
        self, table: str, columns: Mapping[str, Sequence[object]], progress: Progress
    ) -> None:
        """Many rows to a statement, to share the cost of starting one."""
        width, values = len(columns), list(chain.from_iterable(zip(*columns.values(), strict=True)))
        size, row = _MOST_PARAMETERS // width * width, f"({', '.join('?' * width)})"
        for start in range(0, len(values), size):
            part = values[start : start + size]
            rows = ", ".join([row] * (len(part) // width))
            self.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES {rows}", part)
            progress((start + len(part)) / len(values))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Durable on leaving, or undone on any exception. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        if self._inode and _inode(self._file) not in (None, self._inode):
            self._follow_replacement()
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            with self._plain_errors():
                self._connection.rollback()

    @contextmanager
    def savepoint(self) -> Iterator[Callable[[], object]]:
        """Within a transaction. Gives a function that takes back what has been written since."""
        self.execute("SAVEPOINT attempt")
        yield lambda: self.execute("ROLLBACK TO attempt")
        self.execute("RELEASE attempt")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All that is read meanwhile is from one moment, and nobody can write."""
        self.execute("BEGIN")
        try:
            yield
        finally:
            with self._plain_errors():
                self._connection.rollback()

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Fail rather than wait for another program's lock."""
        self.execute(f"PRAGMA busy_timeout = {_BRIEF_LOCK_WAIT_MS}")
        try:
            yield
        finally:
            self.execute(f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")

    def fingerprint(self) -> tuple[object, ...]:
        """It differs between two projects, and changes with any work."""
        return tuple(self.rows(_FINGERPRINT)[0])

    def is_sound(self) -> bool:
        return bool(self.value("PRAGMA quick_check(1)") == "ok")

    def copy_to(self, path: Path, progress: Progress = no_progress) -> None:
        """To a scratch file. It reads in short turns, and starts again if the project changes.

        This works even when the project's file has lost its name, or its disk is full.
        """
        with self._plain_errors(path.parent), closing(_connect(path.resolve().as_uri())) as copy:
            # Or the copy would be synced while the project is still held.
            copy.execute("PRAGMA synchronous = OFF")
            copy.execute("PRAGMA journal_mode = OFF")
            self._connection.backup(
                copy, pages=_PAGES_A_TURN, progress=_Pacer(path, progress), sleep=0.05
            )
        _sync(path)

    def _follow_replacement(self) -> None:
        """Sync tools swap a file for a copy. Go on in the copy, if it holds the same work."""
        with closing(Database(self._file)) as other:
            if other.fingerprint() != self.fingerprint():
                raise self._error("it has been replaced by a different version")
            self._connection, other._connection = other._connection, self._connection
            self._inode = other._inode

    def _upgrade(self, *, is_new: bool) -> None:
        version = self.value("PRAGMA user_version")
        if version < 1 and not is_new:
            raise self._error(_ENVIRONMENT_FAULTS[sqlite3.SQLITE_CORRUPT])
        if version > len(MIGRATIONS):
            raise self._error(f"it was saved by a newer {NAME}, so please upgrade")
        if version == len(MIGRATIONS):
            return
        try:
            self._migrate()
        except UserError as error:
            if is_new or _primary_code(error.__cause__) not in _UNWRITABLE:
                raise
            self._read_upgraded_copy()

    def _read_upgraded_copy(self) -> None:
        """An old file that cannot be written, as in an archive, can still be read."""
        with self._plain_errors(), closing(self._connection) as original:
            self._connection, self._file = _connect(_IN_MEMORY), None
            original.backup(self._connection)
        self._migrate()
        self.execute("PRAGMA query_only = ON")

    def _migrate(self) -> None:
        with self.transaction():
            # Read again under the lock: another process may have upgraded it meanwhile.
            for migration in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in migration:
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _plain_errors(self, destination: Path | None = None) -> Iterator[None]:
        """Explain the environment's faults, and let the program's own pass as they are."""
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            code = _primary_code(error)
            if isinstance(error, UnicodeDecodeError) or str(error).startswith(_SIGNS_OF_DAMAGE):
                code = sqlite3.SQLITE_CORRUPT
            if code not in _ENVIRONMENT_FAULTS:
                raise
            fault = _ENVIRONMENT_FAULTS[code]
            if destination:
                raise UserError(f"Cannot copy {self.path} to {destination}: {fault}.") from error
            if self._file and self._inode and not _inode(self._file):
                fault = "it has been moved or deleted, or its drive is gone"
            raise self._error(fault) from error

    def _error(self, fault: str) -> UserError:
        return UserError(f"Cannot use {self.path}: {fault}.")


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


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=_LOCK_WAIT_MS / 1000, isolation_level=None, check_same_thread=False
    )


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _primary_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _inode(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino if path else None
    return None
