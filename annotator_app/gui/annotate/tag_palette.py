"""The tagset, with descriptions. A click tags the word at the cursor."""

from typing import Final

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.gui.common.script import for_tags
from annotator_app.gui.common.widgets import plain_tooltip, scaled

_MOST_WRAPPED: Final = 150
"""With more tags than this, fitting each row to its text would slow the resizing of the window."""


class TagPalette(QTableWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(0, 3)
        self._tagset = Tagset()
        self._marked: str | None = None
        self.setAccessibleName("Tags")
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setAutoScroll(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(0)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(round(self.fontMetrics().height() * 1.7))

    def present(self, tagset: Tagset, tag: str | None, *, reveal: bool) -> None:
        """Mark `tag`. With `reveal` scroll to it, which a mouse at work here would not want."""
        if tagset is not self._tagset:
            self._fill(tagset)
        if tag != self._marked:
            self._marked = tag
            self.clearSelection()
            if tag and tag in tagset:
                self.selectRow(tagset.index[tag])
                if reveal:
                    self.scrollTo(self.model().index(tagset.index[tag], 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item and event.button() is Qt.MouseButton.LeftButton:
            self.chosen.emit(self._tagset.names[item.row()])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved the cursor, so the second would tag the next word."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The mark shows the word's tag, and is not to be dragged about."""

    def _fill(self, tagset: Tagset) -> None:
        self._tagset, self._marked = tagset, None
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setRowCount(len(tagset))
        bold = for_tags(scaled(self.font(), 1, bold=True))
        for row, tag in enumerate(tagset.tags.values()):
            items = [QTableWidgetItem(text) for text in (f" {tag.name} ", tag.explanation, tag.key)]
            items[0].setFont(bold)
            for column, item in enumerate(items):
                item.setToolTip(plain_tooltip(tag.explanation or tag.name))
                self.setItem(row, column, item)
        self.resizeColumnToContents(0)
        self.setColumnWidth(2, self.fontMetrics().height() * 3 // 2 * bool(tagset.by_key))
        if len(tagset) <= _MOST_WRAPPED:
            self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
