"""Backing up the open project now and then, on a thread of its own."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from PySide6.QtCore import QObject, QTimer, Signal

from annotator_app.errors import CancelledError, UserError
from annotator_app.gui.tasks import Task
from annotator_app.gui.worker import Worker
from annotator_app.project.backups import back_up
from annotator_app.session.stopwatch import Clock

_AFTER_OPENING_MS: Final = 15_000
_INTERVAL_MS: Final = 10 * 60_000


class BackupKeeper(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, clock: Clock) -> None:
        super().__init__(parent)
        self._clock, self._worker = clock, Worker(self)
        self._project: Path | None = None
        self._task: Task[bool] | None = None
        self._farewells: list[Callable[[], bool]] = []
        self._has_failed = False
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._back_up)

    def watch(self, project: Path) -> None:
        self._project, self._has_failed = project, False
        self.timer.start(_AFTER_OPENING_MS)

    def let_go(self) -> None:
        """The project has been closed, and gets a last backup."""
        assert self._project is not None
        self.timer.stop()
        if self._task:
            self._task.cancelled = True
        self._farewells.append(last := partial(back_up, self._project, self._clock.now()))
        self._worker.submit(last, lambda _: self._farewells.remove(last))

    def stop(self) -> None:
        """The window has gone by now, so nobody waits for this."""
        self._worker.stop()
        while self._farewells:
            with suppress(UserError):
                self._farewells.pop(0)()

    def _back_up(self) -> None:
        assert self._project is not None
        self._task = task = Task(partial(back_up, self._project, self._clock.now()))
        self._worker.submit(task, partial(self._receive, task))

    def _receive(self, task: Task[bool], outcome: bool | Exception) -> None:
        if task.cancelled or isinstance(outcome, CancelledError):
            return
        self.timer.start(_INTERVAL_MS)
        if isinstance(outcome, UserError) and not self._has_failed:
            self.failed.emit(f"No backup could be made. {outcome}")
        self._has_failed = isinstance(outcome, Exception)
        if isinstance(outcome, Exception) and not isinstance(outcome, UserError):
            raise outcome
