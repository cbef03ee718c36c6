"""The self-test's annotator, who works the real window offscreen."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtTest import QTest

from annotator_app.corpus.sentence import Tags
from annotator_app.errors import UserError
from annotator_app.gui.common.preferences import Preferences
from annotator_app.gui.common.tasks import TaskDialog
from annotator_app.gui.shell.application import Application, create_application
from annotator_app.gui.shell.main_window import MainWindow
from annotator_app.session.stopwatch import SystemClock

_PATIENCE_SECONDS: Final = 600
"""For compiling on a slow machine."""
_POLL_MS: Final = 20


class FailedCheckError(UserError):
    def __init__(self, fault: str) -> None:
        super().__init__(f"The self-test failed: {fault}.")


def check(condition: object, fault: str) -> None:
    if not condition:
        raise FailedCheckError(fault)


class SelfTestDriver:
    def __init__(self, application: Application, window: MainWindow) -> None:
        self._application, self._window = application, window
        self._faults: list[str] = []
        self._watch = QTimer(window, interval=_POLL_MS)
        self._watch.timeout.connect(self._refuse_dialog)
        self._watch.start()

    def open(self, project: Path) -> None:
        """As a double click on the file does on macOS."""
        self._application.postEvent(self._application, QFileOpenEvent(str(project)))
        self._await(lambda: self._window.workspace.page, "the project did not open")

    def annotate(self, answers: Mapping[str, Tags]) -> str:
        """Type and confirm the tags of the sentence on screen, and return its name."""
        session = self._window.workspace.session
        if (current := session.current) is None:
            raise FailedCheckError("no sentence was shown")
        name, n_before = current.sentence.name, session.status.counts().confirmed
        for character in "".join(f"{tag} " for tag in answers[name]).lower():
            QTest.keyClick(self._window.windowHandle(), Qt.Key(ord(character.upper())))
        QTest.keyClick(self._window.windowHandle(), Qt.Key.Key_Return)
        self._let_events_run()
        check(session.status.counts().confirmed == n_before + 1, "Enter did not confirm a sentence")
        return name

    @property
    def has_model(self) -> bool:
        return self._window.workspace.session.training.status().has_model

    def await_model(self) -> None:
        status = self._window.workspace.session.training.status
        self._await(lambda: not status().is_training, "training did not end")
        check(status().failure is None, f"training raised {status().failure!r}")
        check(self.has_model, "no model was trained")

    def quit(self) -> None:
        control = Qt.KeyboardModifier.ControlModifier
        QTest.keyClick(self._window.windowHandle(), Qt.Key.Key_Q, control)
        self._let_events_run()
        check(not self._window.isVisible(), "Ctrl+Q did not close the window")

    def note_error(self, kind: object, error: BaseException, trace: object) -> None:
        self._faults.append(f"the window raised {error!r}")

    def _refuse_dialog(self) -> None:
        """Nobody is there to answer it."""
        dialog = self._application.activeModalWidget()
        if dialog is not None and not isinstance(dialog, TaskDialog):
            said = dialog.property("text") or dialog.windowTitle()
            self._faults.append(f"a dialog came up ({said})")
            dialog.close()

    def _let_events_run(self) -> None:
        events = QEventLoop()
        QTimer.singleShot(_POLL_MS, events, events.quit)
        events.exec()
        check(not self._faults, ", and ".join(self._faults))

    def _await(self, condition: Callable[[], object], fault: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not condition():
            check(time.monotonic() < deadline, fault)
            self._let_events_run()


@contextmanager
def self_test_driver() -> Iterator[SelfTestDriver]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = create_application()
    qInstallMessageHandler(lambda *_: None)  # Offscreen, Qt remarks on every window.
    check(not application.windowIcon().isNull(), "the icon cannot be drawn")
    window = MainWindow(Preferences(), SystemClock(), "self-test")
    application.openings.deliver_to(window.workspace.take)
    annotator, usual_hook = SelfTestDriver(application, window), sys.excepthook
    sys.excepthook = annotator.note_error
    window.show()
    try:
        yield annotator
    finally:
        window.close()
        window.workspace.stop_threads()
        sys.excepthook = usual_hook
        qInstallMessageHandler(None)
