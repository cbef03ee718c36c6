"""How commands speak: warnings, tables and progress."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from io import TextIOWrapper
from itertools import zip_longest
from typing import Any, Final

from annotator_app.errors import Progress, UserError, no_progress

_CLOSED_PIPE: Final = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second."""


class _OutputError(Exception):
    """No OSError, or it would be taken for a fault of whichever file is being written."""

    def __init__(self, error: OSError) -> None:
        self.error = error


class _Output:
    """A stream whose faults can be told from those of any other."""

    def __init__(self, stream: TextIOWrapper) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            raise _OutputError(error) from error

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            raise _OutputError(error) from error


@contextmanager
def standard_output() -> Iterator[None]:
    """All that is printed meanwhile is delivered, or else the command fails.

    It does so quietly if the reader has left, as `head` does.
    """
    if not isinstance(stream := sys.stdout, TextIOWrapper):
        yield
        return
    stream.reconfigure(errors="backslashreplace")  # The terminal may lack the letters of a name.
    try:
        with redirect_stdout(output := _Output(stream)):
            try:
                yield
            finally:
                output.flush()
    except _OutputError as fault:
        # Or Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if fault.error.errno in _CLOSED_PIPE:
            sys.exit(1)
        raise UserError(f"Cannot write the output: {fault.error.strerror}.") from None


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
