"""Starting and ending the program."""

import gc
import logging
import os
import signal
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import Final

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from annotator_app import DISTRIBUTION, NAME
from annotator_app.errors import UserError
from annotator_app.gui.main_window import MainWindow
from annotator_app.gui.preferences import Preferences
from annotator_app.log import log_to_file
from annotator_app.session.stopwatch import SystemClock

_SWITCH_SECONDS: Final = 0.0002
"""How long a key press may wait, each time, for a worker to give up the GIL. Python's own 5 ms
add up over the calls of one repaint."""


def run(path: Path | None, annotator: str | None) -> int:
    _require_display()
    log_to_file()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would not run until a key.
    application = create_application()
    window = MainWindow(Preferences.load(), SystemClock(), annotator)
    sys.excepthook = partial(_survive, window)
    window.show()
    if path:
        QTimer.singleShot(0, window, partial(window.workspace.open, path))
    try:
        return application.exec()
    finally:
        window.workspace.stop_threads()


def create_application() -> QApplication:
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication([DISTRIBUTION])
    application.setApplicationName(NAME)
    icon = QPixmap()
    icon.loadFromData((files("resources") / "icon.svg").read_bytes())
    application.setWindowIcon(QIcon(icon))
    gc.freeze()  # All that was imported is here to stay, and would slow every full collection.
    return application


def _require_display() -> None:
    """Without one, Qt would abort the process."""
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not named:
        raise UserError(f"There is no display for the window. See {DISTRIBUTION} --help.")


def _survive(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
    if page := window.workspace.page:
        try:
            page.save()
        except Exception:
            logging.getLogger(__name__).exception("The open sentence could not be saved")
    window.report_bug("Something went wrong", error)
