"""Writing a file: whole or not at all, and never over a project."""

import os
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, TextIO

from annotator_app.corpus import conllu, jsonl
from annotator_app.corpus.sentence import TaggedSentence
from annotator_app.errors import UserError, file_errors

Writer = Callable[[Iterable[TaggedSentence], TextIO], None]

WRITERS: Final[Mapping[str, Writer]] = {"conllu": conllu.write, "jsonl": jsonl.write}
PROJECT_SUFFIX: Final = ".roi"
_DATABASE_HEADER: Final = b"SQLite format 3\0"
_FORMULA_STARTS: Final = ("=", "+", "-", "@", "\t", "\r")


def writer_for(path: Path, file_format: str | None = None) -> Writer:
    name = file_format or path.suffix.lower().lstrip(".")
    if name not in WRITERS:
        choices = " or ".join(f".{name}" for name in WRITERS)
        wanted = f"the format {name!r}" if file_format else str(path)
        raise UserError(f"Cannot write {wanted}: a corpus is written as {choices}.")
    return WRITERS[name]


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A free name on the same drive as `path`. Whatever is left there is removed."""
    scratch = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream that takes the place of `path` once it is complete."""
    with file_errors("write", path):
        target = path.resolve()  # Write through a link, not over it.
        if target.exists() and not target.is_file():
            raise UserError(f"Cannot write {path}: it is not an ordinary file.")
        if is_project(target):
            raise UserError(f"Will not write {path}: that name belongs to a project.")
        with scratch_beside(target) as scratch:
            with scratch.open("x", encoding="utf-8", newline="") as out:
                yield out
                out.flush()
                os.fsync(out.fileno())
            scratch.replace(target)


def as_cells(row: Iterable[object]) -> list[object]:
    """For a CSV file. An apostrophe keeps a spreadsheet from running text as a formula."""
    return [f"'{v}" if isinstance(v, str) and v.startswith(_FORMULA_STARTS) else v for v in row]


def is_project(path: Path) -> bool:
    """By its name, or failing that by its first bytes."""
    if path.suffix.lower() == PROJECT_SUFFIX:
        return True
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_DATABASE_HEADER)) == _DATABASE_HEADER
    return False
