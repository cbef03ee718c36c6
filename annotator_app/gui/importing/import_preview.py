"""The first sentences of a file, a word to a cell, so that one can see how it was split."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from annotator_app.corpus.direction import Direction
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import Document
from annotator_app.gui.common.script import layout_direction, visible
from annotator_app.gui.common.value_text import in_brief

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
        documents: Iterable[Document],
        layers: Sequence[Layer] = (),
        direction: Direction = Direction.AUTOMATIC,
    ) -> None:
        """Their tags in these layers go under the words."""
        every = (
            row
            for document in documents
            for row in zip(document.sentences, *map(document.values, layers), strict=True)
        )
        rows = list(islice(every, _N_SENTENCES))
        shown = [row[0] for row in rows]
        self.clear()
        self.setRowCount(len(shown))
        self.setColumnCount(min(max((len(s.words) for s in shown), default=0), _N_WORDS))
        words = (word for sentence in shown for word in sentence.words)
        self.setLayoutDirection(layout_direction(direction.is_right_to_left(words)))
        for row, (sentence, *values) in enumerate(rows):
            for place, word in enumerate(map(visible, sentence.words[:_N_WORDS])):
                tags = (
                    in_brief(n, its[place] or "") for n, its in zip(layers, values, strict=True)
                )
                item = QTableWidgetItem("\n".join([word, *tags]).rstrip("\n"))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(row, place, item)
        self.resizeColumnsToContents()
        self.resizeRowsToContents()
