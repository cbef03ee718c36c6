"""What the word at the cursor could be given, with descriptions. A click gives it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from annotator_app.corpus.feats import parse_features, spelt
from annotator_app.corpus.layers import NONE
from annotator_app.corpus.tags.features import FeatureIndex, meaning_of
from annotator_app.corpus.tags.tag_parts import Structure, structure_of
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.gui.common.script import for_tags
from annotator_app.gui.common.widgets import plain_tooltip, scaled

_MOST_SHOWN_WHOLE: Final = 150
"""Nobody looks through more tags than this, so of a larger tagset only related ones are shown."""
_MOST_RELATED: Final = 20
_WIDEST_NAME: Final = 14
"""In heights of a line. The rest of a longer one is in its tooltip."""
_SELECT_ROW: Final = (
    QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
)


class _Row(NamedTuple):
    name: str
    explanation: str = ""
    key: str = ""


class TagPalette(QTableWidget):
    chosen = Signal(str)
    """The word's whole new value: a tag, all its features, a lemma or a gloss."""

    def __init__(self) -> None:
        super().__init__(0, 3)
        self._rows: Sequence[_Row] = ()
        self._values: Sequence[str] = ()
        self._marked: Sequence[int] = ()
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

    def present(
        self, tagset: Tagset, tag: str | None, *, reveal: bool, related: Iterable[str] = ()
    ) -> None:
        """Mark `tag`. With `reveal` scroll to it, which a mouse at work here would not want.

        Of a large tagset it shows only `tag`, the `related` ones, and those that are most like it.
        """
        if len(tagset) <= _MOST_SHOWN_WHOLE:
            names = tagset.names
        else:
            names = _related(tagset, tuple(dict.fromkeys(filter(None, [tag, *related]))))
        marked = [names.index(tag)] if tag in names else []
        self._show(_rows_of(tagset, names), names, marked, reveal=reveal)

    def present_features(self, index: FeatureIndex, pos: str | None, current: str | None) -> None:
        """The values that the part of speech takes. A click sets one, or takes a marked one off."""
        own, offered = parse_features(current), index.offered(pos)
        for feature, value in own.items():
            if value not in offered.setdefault(feature, []):
                offered[feature].append(value)
        rows, values, marked = [_Row(NONE, "No features")], [NONE], [0] * (current == NONE)
        for feature, its_values in offered.items():
            others = {name: value for name, value in own.items() if name != feature}
            for value in its_values:
                if is_set := own.get(feature) == value:
                    marked.append(len(rows))
                meaning = meaning_of(feature, value)
                rows.append(_Row(value, f"{feature}: {meaning}" if meaning else feature))
                values.append(spelt(others if is_set else others | {feature: value}))
        self._show(rows, values, marked)

    def present_values(
        self, values: Iterable[str], current: str | None, notes: Mapping[str, str] = {}
    ) -> None:
        """Some lemmas or glosses, in the order given, each with any note such as its count."""
        shown = list(dict.fromkeys(values))[:_MOST_RELATED]
        rows = [_Row(value, notes.get(value, "None" * (value == NONE))) for value in shown]
        self._show(rows, shown, [shown.index(current)] if current in shown else [], are_tags=False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item and event.button() is Qt.MouseButton.LeftButton:
            self.chosen.emit(self._values[item.row()])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved the cursor, so the second would tag the next word."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The mark shows the word's tag, and is not to be dragged about."""

    def _show(
        self,
        rows: Sequence[_Row],
        values: Sequence[str],
        marked: Sequence[int],
        *,
        reveal: bool = False,
        are_tags: bool = True,
    ) -> None:
        self._values = values
        if is_new := rows != self._rows:
            self._fill(rows, are_tags)
        if is_new or marked != self._marked:
            self._marked = marked
            self.clearSelection()
            for row in marked:
                self.selectionModel().select(self.model().index(row, 0), _SELECT_ROW)
            if reveal and marked:
                self.scrollTo(self.model().index(marked[0], 0))

    def _fill(self, rows: Sequence[_Row], are_tags: bool) -> None:
        self._rows = rows
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setRowCount(len(rows))
        bold = scaled(self.font(), 1, bold=True)
        font = for_tags(bold) if are_tags else bold  # Spacing would part the letters of Arabic.
        for n, (name, explanation, key) in enumerate(rows):
            items = [QTableWidgetItem(text) for text in (f" {name} ", explanation, key)]
            items[0].setFont(font)
            tooltip = plain_tooltip(f"{name}  {explanation}".strip())
            for column, item in enumerate(items):
                item.setToolTip(tooltip)
                self.setItem(n, column, item)
        widest = self.fontMetrics().height() * _WIDEST_NAME
        self.setColumnWidth(0, min(self.sizeHintForColumn(0), widest))
        self.setColumnWidth(2, self.fontMetrics().height() * 3 // 2 * any(row.key for row in rows))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)


@lru_cache(maxsize=4)
def _rows_of(tagset: Tagset, names: tuple[str, ...]) -> tuple[_Row, ...]:
    keys = {name: tagset.tags[name].key for name in names if name in tagset}
    return tuple(_Row(name, tagset.explanation(name), keys.get(name, "")) for name in names)


@lru_cache(maxsize=4)
def _related(tagset: Tagset, first: tuple[str, ...]) -> tuple[str, ...]:
    structure = _structure(tagset)
    others = structure.nearest(first[0], _MOST_RELATED) if first else structure.simplest()
    return tuple(dict.fromkeys([*first, *others]))[:_MOST_RELATED]


@lru_cache(maxsize=2)
def _structure(tagset: Tagset) -> Structure:
    return structure_of(tagset.names, tagset.categories)
