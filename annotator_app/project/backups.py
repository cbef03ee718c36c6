"""Copies of projects, kept in the user's own folder, where a lost drive does not take them."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Final

from annotator_app.corpus.writing import PROJECT_SUFFIX, replacing, scratch_beside
from annotator_app.errors import Progress, UserError, file_errors, no_progress
from annotator_app.folders import FOLDERS
from annotator_app.project.database import Database
from annotator_app.project.new_file import creating
from annotator_app.project.store import Store

_ORIGIN: Final = "origin.txt"
_TIME: Final = "%Y%m%dT%H%M%SZ"
_NAME: Final = re.compile(r"([0-9]{8}T[0-9]{6}Z)-([0-9]+)-confirmed-([0-9a-f-]{17})\.roi")
_PERIODS: Final[Sequence[tuple[Callable[[datetime], object], int]]] = (
    (lambda at: at, 6),
    (datetime.date, 7),
    (lambda at: at.isocalendar()[:2], 8),
)
"""Kept are the latest few, and the last of each of the latest days and weeks that have one."""
_BYTES_A_PROJECT: Final = 2 * 2**30
_ALWAYS_KEPT: Final = 3


@dataclass(frozen=True)
class Backup:
    """An ordinary project file. Its name says all this, so that listing opens none."""

    path: Path
    project: Path
    made_at: datetime
    confirmed: int
    fingerprint: str


def backups_of(project: Path) -> list[Backup]:
    """The latest first."""
    return _backups_in(_folder_for(project))


def all_backups() -> list[Backup]:
    found = [backup for folder in _root().glob("*") for backup in _backups_in(folder)]
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def back_up(project: Path, now: datetime, progress: Progress = no_progress) -> bool:
    """Unless the latest backup has all the work. A damaged copy is not let in to oust good ones."""
    folder = _folder_for(project)
    with Store.open(project) as store:
        if _fingerprint(store) in (latest.fingerprint for latest in backups_of(project)[:1]):
            return False
        with file_errors("write", folder):
            folder.mkdir(parents=True, exist_ok=True)
            for leftover in folder.glob(".*.part"):  # Of a backup that a crash cut short.
                leftover.unlink()
        with replacing(folder / _ORIGIN) as out:
            out.write(os.fsencode(project.resolve()).decode(errors="replace"))
        with file_errors("write", folder), scratch_beside(folder / _ORIGIN) as scratch:
            store.database.copy_to(scratch, progress)
            if not is_sound_project(scratch):
                raise UserError(f"{project} is damaged. Its earlier backups are kept.")
            with Store.open(scratch) as copy:
                extent = f"{copy.counts().confirmed}-confirmed-{_fingerprint(copy)}"
            scratch.replace(
                folder / f"{_free_second(project, now):{_TIME}}-{extent}{PROJECT_SUFFIX}"
            )
            # A project that is made anew under a lost one's name does not oust that one's backups.
            own = _fingerprint(store).partition("-")[0]
            _thin([backup for backup in backups_of(project) if backup.fingerprint.startswith(own)])
    return True


def restore(backup: Backup, path: Path, progress: Progress = no_progress) -> None:
    """As a new project, so that nothing is replaced."""
    with closing(Database(backup.path)) as database, creating(path) as scratch:
        database.copy_to(scratch, progress)


def is_sound_project(path: Path) -> bool:
    with suppress(UserError), Store.open(path) as store:
        return store.database.is_sound()
    return False


def _root() -> Path:
    return FOLDERS.user_data_path / "backups"


def _folder_for(project: Path) -> Path:
    """By its path, since a damaged file could not say which project it is."""
    place = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:12]
    return _root() / f"{project.resolve().stem[:40]}-{place}"


def _free_second(project: Path, now: datetime) -> datetime:
    """Backups are ordered and thinned by their times, so no two may have the same."""
    taken = {backup.made_at for backup in backups_of(project)}
    at = now.astimezone(UTC).replace(microsecond=0)
    while at in taken:
        at += timedelta(seconds=1)
    return at


def _fingerprint(store: Store) -> str:
    """Which project it is, and then how far it has got."""
    identity, *state = store.database.fingerprint()
    return "-".join(
        hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in (identity, state)
    )


def _backups_in(folder: Path) -> list[Backup]:
    backups = []
    with suppress(OSError, ValueError):
        project = Path((folder / _ORIGIN).read_text("utf-8"))
        for path in sorted(folder.iterdir(), reverse=True):
            if name := _NAME.fullmatch(path.name):
                made_at = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC)
                backups.append(Backup(path, project, made_at, int(name[2]), name[3]))
    return backups


def _thin(backups: Sequence[Backup]) -> None:
    wanted = set()
    for period_of, n_periods in _PERIODS:
        last_of = {period_of(backup.made_at): backup for backup in reversed(backups)}
        wanted.update(list(last_of.values())[-n_periods:])
    kept = [backup for backup in backups if backup in wanted]
    totals = accumulate(backup.path.stat().st_size for backup in kept)
    n_fitting = max(sum(total <= _BYTES_A_PROJECT for total in totals), _ALWAYS_KEPT)
    for backup in set(backups) - set(kept[:n_fitting]):
        backup.path.unlink()
