"""Running jobs off the GUI thread."""

import gc
from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar, Final, TypeVar

from PySide6.QtCore import QObject, QThread, Slot

_Result = TypeVar("_Result")

_STACK_BYTES: Final = 16 * 2**20
"""numba's compiler overflows the 512 KB that macOS gives a thread."""
_LONG_COLLECTION: Final = 50_000
"""New objects. Loading numba makes several times as many, and looking through them would hold up
a key for up to half a second, so they are set aside for good."""


class Worker(QThread):
    """Runs jobs one by one, and delivers each outcome on the thread that owns the worker."""

    _n_busy: ClassVar[int] = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: deque[tuple[Callable[[], Any], Callable[[Any], None]]] = deque()
        self._outcome: object = None
        self.setStackSize(_STACK_BYTES)
        self.finished.connect(self._deliver)

    def submit(
        self, job: Callable[[], _Result], deliver: Callable[[_Result | Exception], None]
    ) -> None:
        self._jobs.append((job, deliver))
        if len(self._jobs) == 1:
            self._count_busy(+1)
            self.start()

    def stop(self) -> None:
        """Wait for the running job, drop the others, and deliver nothing more."""
        self.wait()
        if self._jobs:
            self._jobs.clear()
            self._count_busy(-1)

    def run(self) -> None:
        job, _ = self._jobs[0]
        try:
            self._outcome = job()
        except Exception as error:
            self._outcome = error

    @Slot()
    def _deliver(self) -> None:
        if not self._jobs:  # The signal still arrives after `stop`.
            return
        self.wait()
        _, deliver = self._jobs.popleft()
        outcome, self._outcome = self._outcome, None
        if self._jobs:
            self.start()
        else:
            self._count_busy(-1)
        deliver(outcome)

    @staticmethod
    def _count_busy(change: int) -> None:
        # A collection that a worker set off could destroy a widget on the wrong thread. So
        # there is none while any worker is busy, and the GUI thread catches up between jobs.
        Worker._n_busy += change
        if Worker._n_busy:
            gc.disable()
            return
        if gc.get_count()[0] > _LONG_COLLECTION:
            gc.freeze()
        gc.enable()
        gc.collect(0)
