"""Making a project's file: whole or not at all, and never in the place of another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator_app.errors import UserError, file_errors
from annotator_app.files.atomic_write import scratch_beside


def refuse_existing(path: Path) -> None:
    with file_errors("create", path):
        if path.exists() or path.is_symlink():
            raise UserError(f"{path} already exists. Choose another name for the new project.")
        if not path.parent.is_dir():
            raise UserError(f"Cannot create {path}: there is no folder {path.parent}.")


@contextmanager
def creating(path: Path) -> Iterator[Path]:
    """Another name to build a project under, so that it appears whole or not at all."""
    refuse_existing(path)
    with file_errors("create", path), scratch_beside(path) as scratch:
        yield scratch
        refuse_existing(path)
        # SQLite would play back a journal left by an earlier project of this name.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        scratch.rename(path)
