"""What stands in the sentence's place when there is none to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from annotator_app.gui.common.widgets import plain_label, scaled


class Placeholder(QWidget):
    def __init__(self, title: str, text: str, action: QPushButton) -> None:
        super().__init__()
        self.action = action
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._heading, self._text = plain_label(), plain_label(quiet=True)
        self.reword(title, text)
        self._heading.setFont(scaled(self.font(), 2))
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch()
        for widget in (self._heading, self._text, action):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()

    def reword(self, title: str, text: str) -> None:
        self.setAccessibleName(title)
        self._heading.setText(title)
        self._text.setText(text)
