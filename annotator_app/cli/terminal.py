"""What commands say beside their results."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from annotator_app.errors import Progress, no_progress


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(f"Warning: {message}", file=sys.stderr)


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
