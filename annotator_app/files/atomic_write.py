"""Writing a file: whole or not at all, and never over a project."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, TextIO

from annotator_app.errors import UserError, file_errors

PROJECT_SUFFIX: Final = ".roi"
_DATABASE_HEADER: Final = b"SQLite format 3\0"


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A free name on the same drive as `path`. Whatever is left there is removed."""
    scratch = _free_name(path.parent)
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """For files that are to be moved into `parent`. Whatever is left in it is removed.

    On Windows, `tempfile` would make a folder that only its owner may read, and a file keeps the
    permissions of the folder that it was made in. This one inherits those of its parent.
    """
    (scratch := _free_name(parent)).mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _free_name(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def is_writable(folder: Path) -> bool:
    """By trying. On Windows `os.access` says yes to any folder, and `tempfile` believes it."""
    try:
        (probe := _free_name(folder)).touch(exist_ok=False)
        probe.unlink()
    except OSError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream that takes the place of `path` once it is complete."""
    with file_errors("write", path):
        check_replaceable(path)
        target = path.resolve()  # Write through a link, not over it.
        with scratch_beside(target) as scratch:
            with scratch.open("x", encoding="utf-8", newline="") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            scratch.replace(target)


def check_replaceable(path: Path) -> None:
    with file_errors("write", path):
        if path.exists() and not path.is_file():
            raise UserError(f"Cannot write {path}: it is not an ordinary file.")
        if is_project(path.resolve()):
            raise UserError(f"Will not write {path}: that name belongs to a project.")


def is_project(path: Path) -> bool:
    """By its name, or failing that by its first bytes."""
    if path.suffix.lower() == PROJECT_SUFFIX:
        return True
    with suppress(OSError):
        if path.is_file():  # Reading a pipe would use it up.
            with path.open("rb") as file:
                return file.read(len(_DATABASE_HEADER)) == _DATABASE_HEADER
    return False
