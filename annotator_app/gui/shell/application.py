"""Starting and ending the program."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import Final

from PySide6.QtCore import QEvent, QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QFontInfo, QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QMessageBox

from annotator_app import DISTRIBUTION, NAME
from annotator_app.errors import UserError
from annotator_app.files.error_log import log_to_file
from annotator_app.gui.common.preferences import Preferences
from annotator_app.gui.shell.file_openings import FileOpenings
from annotator_app.gui.shell.main_window import MainWindow
from annotator_app.gui.shell.requirements import NO_FONTS, display_fault
from annotator_app.session.stopwatch import SystemClock

_SWITCH_SECONDS: Final = 0.0002
"""How long a key press may wait, each time, for a worker to give up the GIL. Python's own 5 ms
add up over the calls of one repaint."""


class Application(QApplication):
    def __init__(self) -> None:
        # macOS announces each argument as a file to open, and Qt drops those that it was given.
        super().__init__([DISTRIBUTION, *(sys.orig_argv[1:] if sys.platform == "darwin" else [])])
        self.openings = FileOpenings(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.openings.add(Path(event.file()))
            return True
        return super().event(event)


def run(path: Path | None, annotator: str | None) -> int:
    log_to_file()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would not run until a key.
    application = create_application()
    if application.platformName() != "offscreen" and not QFontInfo(application.font()).family():
        raise UserError(NO_FONTS)
    window = MainWindow(Preferences.load(), SystemClock(), annotator)
    sys.excepthook = partial(_survive, window)
    application.openings.deliver_to(window.workspace.take)
    window.show()
    if path:
        QTimer.singleShot(0, window, partial(window.workspace.open, path))
    try:
        return application.exec()
    finally:
        window.workspace.stop_threads()


def create_application() -> Application:
    sys.setswitchinterval(_SWITCH_SECONDS)
    with _explaining_abort():
        application = Application()
    application.setApplicationName(NAME)
    application.setDesktopFileName(DISTRIBUTION)
    icon = QPixmap()
    icon.loadFromData((files("resources") / "icon.svg").read_bytes())
    application.setWindowIcon(QIcon(icon))
    gc.freeze()  # All that was imported is here to stay, and would slow every full collection.
    return application


def show_error(message: str) -> None:
    """For a program that was started without a terminal, and has no window yet."""
    if QApplication.instance() is None:
        create_application()
    if QApplication.platformName() != "offscreen":  # There, nobody could dismiss it.
        box = QMessageBox(QMessageBox.Icon.Warning, NAME, message)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()


@contextmanager
def _explaining_abort() -> Iterator[None]:
    """Qt aborts the process when it can use no display, and nothing can be raised through it."""
    messages: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        messages.append(message)
        if kind is QtMsgType.QtFatalMsg:
            fault = display_fault()
            logging.getLogger(__name__).error("%s Qt said:\n%s", fault, "\n".join(messages))
            print(f"Error: {fault}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
    for message in messages:
        logging.getLogger(__name__).warning("Qt: %s", message)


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
