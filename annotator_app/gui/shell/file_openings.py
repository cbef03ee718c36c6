"""Files that the desktop asks the running program to open, as macOS does on a double click."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

from PySide6.QtCore import QObject, QTimer

_PATIENCE_MS: Final = 100


class FileOpenings(QObject):
    """They come singly and at any time, and are handed over together when the window is free."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: list[Path] = []
        self._take: Callable[..., None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._hand_over)

    def add(self, path: Path) -> None:
        self._paths.append(path)
        self._timer.start()

    def deliver_to(self, take: Callable[..., None]) -> None:
        self._take = take

    def _hand_over(self) -> None:
        # A dialog or a task runs a loop of its own, and its project must not be closed under it.
        if self._take is None or self.thread().loopLevel() > 1:
            self._timer.start()
            return
        paths, self._paths = self._paths, []
        self._take(*paths)
