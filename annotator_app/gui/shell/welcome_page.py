"""The first page: open a file, go on with a project, or try the demo."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import (
    QCommandLinkButton,
    QFrame,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from annotator_app import NAME
from annotator_app.gui.common.widgets import plain_label, plain_tooltip, scaled
from annotator_app.gui.help.recorded_dialog import RecordedNote


class WelcomePage(QWidget):
    project_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.open_button = QCommandLinkButton(
            "&Open a file…", "A text, table or treebank to tag, or a project. Or drop it here"
        )
        self.demo_button = QCommandLinkButton(
            "Try the &demo", "A short English story, whose opening has model-labelled tags"
        )
        for link in (self.open_button, self.demo_button):
            link.setAutoDefault(True)  # So that Enter presses it.
            link.setIcon(QIcon())  # The stock arrow is black, on a dark page too.
        self._projects: Sequence[Path] = []
        self._recent_title = plain_label("Recent projects", quiet=True)
        self.recent = QListWidget()
        self.recent.setSpacing(3)
        self.recent.setAccessibleName("Recent projects")
        self.recent.setFrameShape(QFrame.Shape.NoFrame)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.itemClicked.connect(self._choose)
        self.recent.itemActivated.connect(self._choose)
        self._arrange()

    def present(self, projects: Sequence[Path]) -> None:
        self._projects = projects
        self.recent.clear()
        for path in projects:
            item = QListWidgetItem(f"{path.stem}    —    {path.parent}", self.recent)
            item.setToolTip(plain_tooltip(str(path)))
        self._recent_title.setVisible(bool(projects))
        self.recent.setVisible(bool(projects))
        self.recent.setCurrentRow(0)
        (self.recent if projects else self.open_button).setFocus()

    def _choose(self, item: QListWidgetItem) -> None:
        self.project_chosen.emit(self._projects[self.recent.row(item)])

    def _arrange(self) -> None:
        icon, title = QLabel(), plain_label(NAME)
        icon.setPixmap(QGuiApplication.windowIcon().pixmap(52))
        title.setFont(scaled(self.font(), 2.6))
        heading = QHBoxLayout()
        heading.setSpacing(16)
        heading.addWidget(icon)
        heading.addWidget(title, 1)
        purpose = "Correct pre-tagged sentences. The next is always the one most worth your time."
        column = QVBoxLayout()
        column.setSpacing(10)
        column.addStretch(2)
        column.addLayout(heading)
        column.addWidget(plain_label(purpose, quiet=True))
        column.addSpacing(18)
        column.addWidget(self.open_button)
        column.addWidget(self.demo_button)
        column.addSpacing(18)
        column.addWidget(self._recent_title)
        column.addWidget(self.recent, 2)
        column.addStretch(3)
        column.addWidget(RecordedNote("Your work is timed, and nothing is sent anywhere."))
        layout = QHBoxLayout(self)
        layout.addStretch()
        layout.addLayout(column)
        layout.addStretch()
