"""Whether two paths lead to one file."""

from contextlib import suppress
from pathlib import Path


def is_same_file(first: Path, second: Path) -> bool:
    """`samefile` alone says so of any two on a Windows drive that gives every file the number 0."""
    with suppress(OSError):
        if first.stat().st_ino:
            return first.samefile(second)
    return first.resolve() == second.resolve()
