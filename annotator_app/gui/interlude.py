"""What stands in the sentence's place when there is none to show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from annotator_app.gui.widgets import plain_label, scaled


class Interlude(QWidget):
    def __init__(self, title: str, text: str, action: QPushButton) -> None:
        super().__init__()
        self.action = action
        self.setAccessibleName(title)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        heading = plain_label(title)
        heading.setFont(scaled(self.font(), 2))
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addStretch()
        for widget in (heading, plain_label(text, quiet=True), action):
            layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
