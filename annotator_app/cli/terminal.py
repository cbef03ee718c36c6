"""How commands speak: warnings, tables and progress."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from annotator_app.errors import Progress, no_progress


def print_error(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"Warning: {message}", file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column to the left and the rest to the right, with a blank line after."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=False))
        print("   ".join([first.ljust(widths[0]), *cells]).rstrip())
    print()


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """On standard error, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share)
