"""The command line."""

import gc
import logging
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Final

import typer

from annotator_app import DISTRIBUTION
from annotator_app.cli.terminal import print_error, standard_output
from annotator_app.errors import LostFileError, UserError
from annotator_app.files.error_log import log_to_file
from annotator_app.files.user_folders import FOLDERS

_OWN_OPTIONS: Final = ("--help", "-h", "--version")


def main(
    arguments: Sequence[str] | None = None, report: Callable[[str], None] = print_error
) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with standard_output():
            _load_commands()(_with_command(arguments), prog_name=DISTRIBUTION)
    except LostFileError as error:
        report(_with_latest_backup(error))
        sys.exit(1)
    except UserError as error:
        report(str(error))
        sys.exit(1)
    except Exception as error:
        report(_explain(error))
        sys.exit(1)


@cache
def _load_commands() -> typer.Typer:
    """Importing makes no garbage, and looking for some would be a seventh of the time of --help."""
    was_collecting = gc.isenabled()
    gc.disable()
    from annotator_app.cli.commands import app

    gc.freeze()
    if was_collecting:
        gc.enable()
    return app


def _with_latest_backup(error: LostFileError) -> str:
    from annotator_app.project.storage.backups import backups_of

    if not (backups := backups_of(error.path)):
        return str(error)
    return (
        f"{error} To go on from {backups[0].description()}, copy {backups[0].path}, "
        "or choose File ▸ Restore a backup in the window."
    )


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    log_to_file()
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return (
        f"Something went wrong ({type(error).__name__}: {error}). "
        f"The details are in the log, in {FOLDERS.user_log_dir}."
    )


def _with_command(arguments: Sequence[str]) -> list[str]:
    """With no command named, the arguments are the window's."""
    from annotator_app.cli.commands import WINDOW_COMMAND, app

    commands = [command.name for command in app.registered_commands if command.name]
    first = arguments[0] if arguments else ""
    if first in (*commands, *_OWN_OPTIONS):
        return list(arguments)
    if first.isalpha() and not Path(first).exists():
        near = get_close_matches(first, commands, n=1)
        advice = f"Did you mean {near[0]}?" if near else f"See {DISTRIBUTION} --help."
        raise UserError(f"There is no command or file called {first}. {advice}")
    return [WINDOW_COMMAND, *arguments]
