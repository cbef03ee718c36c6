"""A small table that is only read."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import plain_tooltip


class Grid(QTableWidget):
    def __init__(self, name: str, *, stretches: bool = True) -> None:
        super().__init__()
        self.setWordWrap(False)
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        modes = QHeaderView.ResizeMode
        self.horizontalHeader().setSectionResizeMode(
            modes.Stretch if stretches else modes.ResizeToContents
        )
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeading | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)

    def present(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.clear()
        self.setColumnCount(len(headings))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(headings)
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                self.setItem(row, column, item := QTableWidgetItem(text))
                item.setToolTip(plain_tooltip(text) if text else "")

    def stress(self, cells: Iterable[tuple[int, int]], colour: QColor) -> None:
        """In bold too, since colour is never the only signal."""
        for item in filter(None, (self.item(*cell) for cell in cells)):
            (font := self.font()).setBold(True)
            item.setFont(font)
            item.setBackground(colours(self.palette()).wash(colour, 0.2))

    def tint(self, cells: Iterable[tuple[int, int]], colour: QColor) -> None:
        """Fainter than `stress`, for cells whose text says why."""
        for item in filter(None, (self.item(*cell) for cell in cells)):
            item.setBackground(colours(self.palette()).wash(colour, 0.09))
