"""Copies of projects, kept in the user's own folder, where a lost drive does not take them."""

import hashlib
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from threading import Lock
from typing import Final, TypeVar

from annotator_app.errors import (
    DamagedError,
    LostFileError,
    Progress,
    UserError,
    file_errors,
    no_progress,
    part_of,
)
from annotator_app.files.atomic_write import PROJECT_SUFFIX, replacing, scratch_beside
from annotator_app.files.user_folders import FOLDERS, own_name
from annotator_app.project.storage.connection import connect
from annotator_app.project.storage.database import Database
from annotator_app.project.storage.integrity import check_project
from annotator_app.project.storage.new_file import creating
from annotator_app.project.storage.recovery_log import RecoveryLog
from annotator_app.project.storage.stamp import read_stamp
from annotator_app.project.store import Store
from annotator_app.wording import counted

_Value = TypeVar("_Value")

_ORIGIN: Final = "origin.txt"
_TIME: Final = "%Y%m%dT%H%M%SZ"
_KEPT: Final = "-kept"
_NAME: Final = re.compile(
    rf"(?:([0-9]+)-)?([0-9]{{8}}T[0-9]{{6}}Z)-([0-9]+)-confirmed-([0-9a-f-]{{17}})({_KEPT})?\.roi"
)
_N_LATEST: Final = 6
_PERIODS: Final[Sequence[tuple[Callable[[datetime], object], int]]] = (
    (datetime.date, 7),
    (lambda at: at.isocalendar()[:2], 8),
)
"""Beside the latest few, the last of each of the latest days and weeks that have one is kept."""
_BYTES_A_PROJECT: Final = 2 * 2**30
_ALWAYS_KEPT: Final = 3
_QUICKLY_CHECKED_BYTES: Final = 8 * 2**20
_LAST_EVENT: Final = "SELECT uuid FROM event WHERE kind != 'merge' ORDER BY id DESC LIMIT 1"
_FINGERPRINT: Final = """SELECT (SELECT json FROM setting WHERE name = 'project_id'),
                                (SELECT uuid FROM event ORDER BY id DESC LIMIT 1),
                                (SELECT max(id) FROM word), (SELECT max(id) FROM tag)"""
_ONE_AT_A_TIME: Final[defaultdict[Path, Lock]] = defaultdict(Lock)


@dataclass(frozen=True)
class Backup:
    """An ordinary project file. Its name says all this, so that listing opens none."""

    path: Path
    project: Path
    number: int
    """In the order of making, which a wrong clock does not upset. 0 for one from version 0.5."""
    made_at: datetime
    confirmed: int
    fingerprint: str
    is_kept: bool
    """For good, since it has work that the project went on without."""

    def description(self) -> str:
        made_at = f"{self.made_at.astimezone():%Y-%m-%d %H:%M}"
        return f"the backup of {made_at}, with {counted(self.confirmed, 'confirmed sentence')}"


def backups_of(project: Path) -> list[Backup]:
    """The latest first."""
    return _backups_in(_folder_for(project))


def all_backups() -> list[Backup]:
    """Project by project."""
    each = filter(None, map(_backups_in, _root().glob("*")))
    return [b for own in sorted(each, key=lambda own: own[0].made_at, reverse=True) for b in own]


def back_up(
    project: Path,
    now: datetime,
    progress: Progress = no_progress,
    recovery: RecoveryLog | None = None,
) -> bool:
    """Unless the latest backup has all the work. A damaged copy is not let in to oust good ones.

    If the file is not the sound one that `recovery` knows, this raises `LostFileError`, but first
    makes the backup from an earlier one.
    """
    with _ONE_AT_A_TIME[_folder_for(project)]:
        try:
            with Store.open(project, leave_as_it_is=bool(recovery), recovery=recovery) as store:
                if _is_backed_up(store):
                    return False
                with _new_backup(project, now, recovery) as scratch:
                    _copy(store.database, scratch, recovery, progress)
        except LostFileError:
            latest = backups_of(project)[:1]
            if recovery and latest and _peek(latest[0].path, read_stamp) != recovery.stamp:
                with suppress(LostFileError), _new_backup(project, now, recovery) as scratch:
                    _rebuild(project, scratch, recovery, progress)
            raise
    return True


def check_and_back_up(store: Store, now: datetime, progress: Progress = no_progress) -> bool:
    """On opening, since recovery needs a backup to start from. Says whether there is one now.

    A large project is left to the first backup, which nobody waits for.
    """
    with file_errors("open", store.path):
        is_small = store.path.stat().st_size <= _QUICKLY_CHECKED_BYTES
    if is_small:
        check_project(store.database, part_of(progress, 0, 0.4))
        with suppress(UserError):  # The next attempt will tell.
            back_up(store.path, now, part_of(progress, 0.4, 1), store.recovery)
    return _is_backed_up(store)


def _is_backed_up(store: Store) -> bool:
    return any(
        latest.fingerprint == _fingerprint(store)
        and _peek(latest.path, read_stamp) == store.database.stamp()
        for latest in backups_of(store.path)[:1]
    )


def backup_ahead_of(store: Store) -> Backup | None:
    """The project's latest backup, if that has work which the file lacks."""
    fingerprint = _fingerprint(store)
    if not (own := _of_one_project(store.path, fingerprint)):
        return None
    if own[0].fingerprint == fingerprint and (stamp := _peek(own[0].path, read_stamp)):
        return own[0] if stamp.latest_work != store.database.stamp().latest_work else None
    last = _peek(own[0].path, lambda connection: connection.execute(_LAST_EVENT).fetchone())
    is_lacking = last and not store.database.value("SELECT 1 FROM event WHERE uuid = ?", last)
    return own[0] if is_lacking else None


def copy_all_work(store: Store, scratch: Path, progress: Progress = no_progress) -> None:
    """All that has been written to an open project, whatever has become of its file."""
    try:
        _copy(store.database, scratch, store.recovery, progress)
    except UserError as error:
        try:
            with _ONE_AT_A_TIME[_folder_for(store.path)]:
                _rebuild(store.path, scratch, store.recovery, progress)
        except LostFileError:
            raise error from None


def restore(backup: Backup, path: Path, progress: Progress = no_progress) -> None:
    """As a new project, so that nothing is replaced."""
    with Store.open(backup.path, leave_as_it_is=True) as store, creating(path) as scratch:
        _copy(store.database, scratch, None, progress)


def _copy(
    source: Database, scratch: Path, recovery: RecoveryLog | None, progress: Progress
) -> None:
    scratch.unlink(missing_ok=True)
    source.copy_to(scratch, part_of(progress, 0, 0.5))
    try:
        with closing(Database(scratch)) as copy:
            if recovery:
                copy.catch_up(recovery)
            check_project(copy, part_of(progress, 0.5, 1))
    except LostFileError as error:
        raise LostFileError(source.path, error.fault) from None
    except sqlite3.IntegrityError:
        raise DamagedError(source.path) from None


def _rebuild(project: Path, scratch: Path, recovery: RecoveryLog, progress: Progress) -> None:
    """From a backup, or from an earlier version that has taken the project's place."""
    for path in [*(backup.path for backup in backups_of(project)), project]:
        if recovery.knows(_peek(path, read_stamp)):
            with suppress(LostFileError), closing(Database(path)) as source:
                _copy(source, scratch, recovery, progress)
                return
    raise LostFileError(project, "no backup of it can be brought up to date")


@contextmanager
def _new_backup(project: Path, now: datetime, recovery: RecoveryLog | None) -> Iterator[Path]:
    """Gives a scratch file, which joins the backups once it is written."""
    folder = _folder_for(project)
    with file_errors("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for leftover in folder.glob(".*.part*"):  # Of a backup that a crash cut short.
            leftover.unlink()
    with replacing(folder / _ORIGIN) as out:
        out.write(os.fsencode(project.resolve()).decode(errors="replace"))
    with file_errors("write", folder), scratch_beside(folder / _ORIGIN) as scratch:
        yield scratch
        with Store(Database(scratch, becoming=project)) as copy:
            fingerprint, stamp = _fingerprint(copy), copy.database.stamp()
            extent = f"{copy.counts().confirmed}-confirmed-{fingerprint}"
            if (ahead := backup_ahead_of(copy)) and not ahead.is_kept:
                ahead.path.rename(ahead.path.with_stem(ahead.path.stem + _KEPT))
        number = max((backup.number for backup in backups_of(project)), default=0) + 1
        name = f"{number:05}-{now.astimezone(UTC):{_TIME}}-{extent}{PROJECT_SUFFIX}"
        scratch.replace(folder / name)
        if recovery:
            recovery.forget_before(stamp)
        _thin(_of_one_project(project, fingerprint))


def _of_one_project(project: Path, fingerprint: str) -> list[Backup]:
    """One that is made anew under a lost one's name has nothing to do with that one's backups."""
    identity = fingerprint.partition("-")[0]
    return [backup for backup in backups_of(project) if backup.fingerprint.startswith(identity)]


def _root() -> Path:
    return FOLDERS.user_data_path / "backups"


def _folder_for(project: Path) -> Path:
    """By its path, since a damaged file could not say which project it is."""
    return _root() / own_name(project)


def _fingerprint(store: Store) -> str:
    """Which project it is, and then how far it has got."""
    ((identity, *state),) = store.database.rows(_FINGERPRINT)
    return "-".join(
        hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in (identity, state)
    )


def _peek(path: Path, read: Callable[[sqlite3.Connection], _Value]) -> _Value | None:
    """Into a file of any version, which is not upgraded for this. None if it cannot answer."""
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(connect(path, "ro")) as connection:
        return read(connection)
    return None


def _backups_in(folder: Path) -> list[Backup]:
    backups = []
    with suppress(OSError, ValueError):
        project = Path((folder / _ORIGIN).read_text("utf-8"))
        for path in folder.iterdir():
            if name := _NAME.fullmatch(path.name):
                number, time, confirmed, fingerprint, kept = name.groups()
                made = int(number or 0), datetime.strptime(time, _TIME).replace(tzinfo=UTC)
                backups.append(
                    Backup(path, project, *made, int(confirmed), fingerprint, bool(kept))
                )
    return sorted(backups, key=lambda backup: (backup.number, backup.made_at), reverse=True)


def _thin(backups: Sequence[Backup]) -> None:
    # Opening and closing a project with no work done is not to oust the earlier states.
    by_state = {b.fingerprint: b for b in reversed(backups) if not b.is_kept}
    distinct = [backup for backup in backups if by_state.get(backup.fingerprint) is backup]
    wanted = set(distinct[:_N_LATEST])
    for period_of, n_periods in _PERIODS:
        last_of: dict[object, Backup] = {}
        for backup in distinct:
            last_of.setdefault(period_of(backup.made_at), backup)
        wanted.update(list(last_of.values())[:n_periods])
    kept = [backup for backup in distinct if backup in wanted]
    totals = accumulate(backup.path.stat().st_size for backup in kept)
    n_fitting = max(sum(total <= _BYTES_A_PROJECT for total in totals), _ALWAYS_KEPT)
    for backup in set(backups) - set(kept[:n_fitting]):
        if not backup.is_kept:
            backup.path.unlink()
