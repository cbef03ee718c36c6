"""A strip that tells of something without taking the keyboard."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import button, plain_label

_NEWS_MS = 12_000


class Notice(QWidget):
    """News goes away by itself. A fault stays until it is dismissed, or its `topic` is resolved."""

    def __init__(self) -> None:
        super().__init__()
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._topic: str | None = None
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._timer.timeout.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(28, 6, 12, 6)
        layout.addWidget(self.label, 1)
        layout.addWidget(button("Dismiss", self.hide, focusable=False))
        self.hide()

    def tell(self, text: str) -> None:
        self._show(text, None)
        self._timer.start()

    def warn(self, text: str, topic: str) -> None:
        self._show(f"⚠ {text}", topic)
        self._timer.stop()

    def resolve(self, topic: str) -> None:
        if topic == self._topic:
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colours(self.palette())
        with QPainter(self) as painter:
            painter.fillRect(
                self.rect(), palette.wash(palette.fault if self._topic else palette.accent)
            )

    def _show(self, text: str, topic: str | None) -> None:
        self._topic = topic
        self.label.setText(text)
        self.show()
        self.update()
