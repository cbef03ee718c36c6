"""Backing up the open project and caching its model now and then, on a thread of its own."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

from PySide6.QtCore import QObject, QTimer, Signal

from annotator_app.errors import CancelledError, LostFileError, Progress, UserError, no_progress
from annotator_app.gui.common.tasks import Task
from annotator_app.gui.common.worker import Worker
from annotator_app.session.project_file import ProjectFile

_AFTER_OPENING_MS: Final = 15_000
_INTERVAL_MS: Final = 10 * 60_000


class BackupKeeper(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = Worker(self)
        self._file: ProjectFile | None = None
        self._task: Task[bool] | None = None
        self._last_jobs: list[Callable[[], bool]] = []
        self._has_failed = self._is_hurried = False
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._back_up)

    def watch(self, file: ProjectFile) -> None:
        self._file, self._has_failed, self._is_hurried = file, False, False
        self.timer.start(_AFTER_OPENING_MS if file.is_backed_up else 0)

    def hurry(self) -> None:
        """The file is in doubt, so its latest work may be in memory only."""
        if self.timer.isActive() and not self._is_hurried:
            self._is_hurried = True
            self.timer.start(0)

    def let_go(self) -> None:
        """The project is being closed, and gets a last backup."""
        self.timer.stop()
        if self._task:
            self._task.cancelled = True
        self._last_jobs.append(last := partial(self._job(), no_progress))
        self._worker.submit(last, lambda _: self._last_jobs.remove(last))
        self._file = None

    def stop(self) -> None:
        """The window has gone by now, so nobody waits for this."""
        self._worker.stop()
        while self._last_jobs:
            with suppress(UserError):
                self._last_jobs.pop(0)()

    def _job(self) -> Callable[[Progress], bool]:
        assert self._file is not None
        return self._file.backup_job()

    def _back_up(self) -> None:
        self._task = task = Task(self._job())
        self._worker.submit(task, partial(self._receive, task))

    def _receive(self, task: Task[bool], outcome: bool | Exception) -> None:
        if task.cancelled or isinstance(outcome, CancelledError):
            return
        self.timer.start(_INTERVAL_MS)
        if isinstance(outcome, LostFileError):
            self.failed.emit(
                f"{outcome} To go on, choose File ▸ Save as, "
                "which puts all your work in a new project."
            )
        elif isinstance(outcome, UserError) and not self._has_failed:
            self.failed.emit(f"No backup could be made. {outcome}")
        self._has_failed = isinstance(outcome, Exception)
        self._is_hurried &= self._has_failed
        if isinstance(outcome, Exception) and not isinstance(outcome, UserError):
            raise outcome
