"""The first sentences of a file, a word to a cell, so that one can see how it was split."""

from collections.abc import Iterable
from itertools import islice
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from annotator_app.corpus.direction import Direction
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Sentence
from annotator_app.gui.common.script import layout_direction, visible

_N_SENTENCES: Final = 40
_N_WORDS: Final = 60
_WIDEST_CELL: Final = 180


class ImportPreview(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_CELL)

    def present(
        self,
        sentences: Iterable[Sentence],
        column: Layer | None = None,
        direction: Direction = Direction.AUTOMATIC,
    ) -> None:
        """With a column, its tags go under the words."""
        shown = list(islice(sentences, _N_SENTENCES))
        self.clear()
        self.setRowCount(len(shown))
        self.setColumnCount(min(max((len(s.words) for s in shown), default=0), _N_WORDS))
        words = (word for sentence in shown for word in sentence.words)
        self.setLayoutDirection(layout_direction(direction.is_right_to_left(words)))
        for row, sentence in enumerate(shown):
            for place, word in enumerate(map(visible, sentence.words[:_N_WORDS])):
                tag = column and sentence.tags(column)[place]
                item = QTableWidgetItem(f"{word}\n{tag}" if tag else word)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(row, place, item)
        self.resizeColumnsToContents()
        self.resizeRowsToContents()
