"""Where both executables of the frozen app start."""

import logging
import multiprocessing
import os
import sys
from contextlib import suppress
from pathlib import Path

from annotator_app import NAME
from annotator_app.errors import UserError
from annotator_app.files.user_folders import FOLDERS


def launch() -> None:
    _provide_streams()
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "shipping.kernel_cache.Locator"
    os.environ["MPLCONFIGDIR"] = str(FOLDERS.user_cache_path / "matplotlib")
    multiprocessing.freeze_support()  # A worker process does not return from this.
    from annotator_app.cli import main

    if Path(sys.executable).stem == NAME:
        main(report=_report_without_terminal)
    else:
        main()


def _provide_streams() -> None:
    """A windowed program on Windows has none, and libraries write to them without asking."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8", errors="replace"))  # noqa: SIM115


def _report_without_terminal(message: str) -> None:
    from annotator_app.cli.terminal import print_error
    from annotator_app.files.error_log import log_to_file
    from annotator_app.gui.shell.requirements import system_libraries

    print_error(message)
    log_to_file()
    logging.getLogger(__name__).error(message)
    with suppress(UserError), system_libraries():
        from annotator_app.gui.shell.application import show_error

        show_error(message)


if __name__ == "__main__":
    launch()
