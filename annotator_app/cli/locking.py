"""For the commands that change a project."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from annotator_app.errors import UserError
from annotator_app.project.storage.lock import AlreadyOpenError, locked
from annotator_app.project.store import Store


@contextmanager
def changing(project: Path, command: str) -> Iterator[Store]:
    """Refused while a window has it open, since that would not learn of the change."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(project, f"the command {command}"))
        except AlreadyOpenError as error:
            raise UserError(f"{error} Close it there, or use that window's menus.") from None
        yield stack.enter_context(Store.open(project))
