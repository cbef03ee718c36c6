"""Keyword in context, with retagging of the hits."""

from typing import Final

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import composed
from annotator_app.errors import UserError
from annotator_app.gui.common.script import layout_direction
from annotator_app.gui.common.undoable_dialog import Change
from annotator_app.gui.common.value_text import in_brief
from annotator_app.gui.common.widgets import Choice
from annotator_app.gui.review.pane import IN_CONTEXT, Pane, in_context, widened
from annotator_app.gui.review.table import Column, Kind, Row
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.search.concordance import Match, Order, Query, search
from annotator_app.session.session import Session
from annotator_app.wording import counted
from tagger import NO_TAG

_COLUMNS: Final = (*IN_CONTEXT, Column("Tag", Kind.TAG, 14), Column("From", characters=12))
_MATCHES: Final = {
    Match.ANY_CASE: "In any case",
    Match.EXACT: "Exactly",
    Match.ANY_MARKS: "With any accents",
    Match.PATTERN: "As a regular expression",
}
_ORDERS: Final = {
    Order.CORPUS: "Corpus",
    Order.WORD: "Word",
    Order.TAG: "Tag",
    Order.BEFORE: "Word before",
    Order.AFTER: "Word after",
}


class _SearchBox(QLineEdit):
    select_all_passed_on = Signal()
    """Ctrl+A, when there is no more of the text to select."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll) and self.selectedText() == self.text():
            if not event.isAutoRepeat():
                self.select_all_passed_on.emit()
        else:
            super().keyPressEvent(event)


class ConcordancePane(Pane):
    def __init__(self, session: Session, change: Change) -> None:
        super().__init__("Concordance", widened(_COLUMNS, session), session, change)
        self._text, self._hits, self._query = (
            session.corpus.tagged_text(),
            np.empty(0, np.int64),
            Query(),
        )
        self.word = _SearchBox(placeholderText="Type, and press Enter")
        self.match, self.order = Choice(_MATCHES), Choice(_ORDERS)
        self.tag, self.no_suggestions = Choice[str | None]({}), QCheckBox("&No suggestions")
        self._add_field("&Word", self.word, 1)
        self._add_field("&Match", self.match)
        self._add_layer_field()
        self.value = QLineEdit(placeholderText="Any")
        self._tag_field = QStackedWidget()
        self._tag_field.setSizePolicy(self.tag.sizePolicy())
        for field in (self.tag, self.value):
            self._tag_field.addWidget(field)
        self._add_field("&Tag", self._tag_field)
        self.value.returnPressed.connect(self._search_and_show)
        self.layer.activated.connect(self.value.clear)
        self._add_field("&Sort by", self.order)
        self._fields.addWidget(self.no_suggestions)
        self._add_button("&Retag the selected…", self._retag)
        self.word.returnPressed.connect(self._search_and_show)
        self.word.select_all_passed_on.connect(self._search_and_select)
        self.no_suggestions.toggled.connect(self._search)
        for choice in (self.match, self.tag, self.order):
            choice.currentIndexChanged.connect(self._search)
        self.setFocusProxy(self.word)

    def look_up(self, word: str, layer: Layer) -> None:
        """Afresh, with no other condition."""
        self.value.clear()
        self.word.setText(word)
        self.word.selectAll()
        with QSignalBlocker(self.match), QSignalBlocker(self.tag), QSignalBlocker(self.layer):
            self.layer.select(layer)
            self.tag.setCurrentIndex(0)
            if self.match.value() is Match.PATTERN:
                self.match.select(Match.ANY_CASE)

    def refresh(self) -> None:
        self._text = self._session.corpus.tagged_text(layer := self.layer.value())
        self.table.setLayoutDirection(layout_direction(self._text.right_to_left))
        names = self._text.tagset.names if layer.has_tagset else ()
        self.tag.offer({None: "Any", **{name: composed(name) for name in names}})
        self._tag_field.setCurrentWidget(field := self.tag if layer.has_tagset else self.value)
        self._tag_field.setFocusProxy(field)
        self._search()

    def _search(self) -> None:
        old = self._query
        self._query = Query(
            self.word.text(),
            self.match.value(),
            self.tag.value() if self._text.layer.has_tagset else self.value.text().strip() or None,
            self.no_suggestions.isChecked(),
            self.order.value(),
        )
        self._hits = self._hits[:0]
        try:
            if self._query.word.strip() or self._query.tag:
                self._hits = search(self._text, self._query)
            select_all = QKeySequence(QKeySequence.StandardKey.SelectAll)
            key = select_all.toString(QKeySequence.SequenceFormat.NativeText)
            advice = f"{key} selects all." if len(self._hits) else "Try another way to match."
            self.count.setText(f"{counted(len(self._hits), 'hit')}. {advice}")
        except UserError as error:
            self.count.setText(f"⚠ {error}")
        self.table.present(len(self._hits), self._row, keep_place=self._query == old)

    def _search_and_show(self) -> None:
        self._search()
        if len(self._hits):
            self.table.setFocus()

    def _search_and_select(self) -> None:
        self._search()
        self._select_all()

    def _row(self, row: int) -> Row:
        text, word = self._text, int(self._hits[row])
        tag = in_brief(text.layer, text.tag(word) or "")
        origin = "Confirmed" if text.tags[word] != NO_TAG else "Suggestion" if tag else ""
        return Row([*in_context(text, word), tag, origin], text.right_to_left)

    def _place(self, row: int) -> Place:
        return self._text.places(self._hits[[row]])[0]

    def _retag(self, rows: list[int]) -> str | None:
        return self._retag_places(self._text.places(self._hits[rows]))
