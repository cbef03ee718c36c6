"""The top of the ranking, so that one can see why a sentence comes next."""

from typing import Final

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from annotator_app.corpus.direction import Direction
from annotator_app.errors import UserError
from annotator_app.gui.common.script import RIGHT_TO_LEFT, DirectedCells, running
from annotator_app.gui.common.widgets import plain_label, plain_tooltip, scaled
from annotator_app.session.learning.upcoming import RankedSentence, Upcoming
from annotator_app.session.session import Session

_N_UPCOMING: Final = 20
_COLUMNS: Final = ("Next", "Sentence", "Words", "Benefit", "Cost", "Expected seconds", "ROI")
_SENTENCE: Final = _COLUMNS.index("Sentence")
_MOST_WORDS: Final = 50


class PoolView(QDockWidget):
    """It never takes the keyboard, and does no work for a key that leaves the order as it is."""

    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__("Pool", parent)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.heading, self.table = plain_label(wrap=True), _make_table()
        self._shown: tuple[object, ...] = ()
        self._direction = Direction.AUTOMATIC
        self.setWidget(body := QWidget())
        layout = QVBoxLayout(body)
        layout.setContentsMargins(10, 4, 10, 0)
        layout.addWidget(self.heading)
        layout.addWidget(self.table, 1)

    def present(self, session: Session) -> None:
        self._direction = session.settings.direction
        state = session.status.ranking_key(), session.timer.paused, self._direction
        if self.isHidden() or state == self._shown:
            return
        try:
            # Like the open sentence, these are not to be read off the clock.
            ahead = None if session.timer.paused else session.status.upcoming(_N_UPCOMING)
        except UserError as error:
            self._fill(str(error), {})
            return
        self._shown = state
        if ahead is None:
            self._fill(
                "Paused." if session.timer.paused else "The pool is hidden during a study.", {}
            )
            return
        rows = {"Now": ahead.current} if ahead.current else {}
        self._fill(_heading(ahead), rows | {str(n): p for n, p in enumerate(ahead.sentences, 1)})

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _fill(self, heading: str, rows: dict[str, RankedSentence]) -> None:
        self.heading.setText(heading)
        self.table.setRowCount(len(rows))
        for row, (place, ranked) in enumerate(rows.items()):
            right_to_left = self._direction.is_right_to_left(ranked.words)
            for column, text in enumerate(_cells(place, ranked, right_to_left)):
                item = QTableWidgetItem(text)
                item.setTextAlignment(_alignment(column))
                if column == _SENTENCE:
                    item.setToolTip(plain_tooltip(text))
                    item.setData(RIGHT_TO_LEFT, right_to_left)
                if not place.isdigit():
                    item.setFont(scaled(self.table.font(), 1, bold=True))
                self.table.setItem(row, column, item)


def _make_table() -> QTableWidget:
    table = QTableWidget(0, len(_COLUMNS))
    table.setAccessibleName("Pool")
    table.setItemDelegateForColumn(_SENTENCE, DirectedCells(table))
    table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setAlternatingRowColors(True)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(round(table.fontMetrics().height() * 1.5))
    for column, title in enumerate(_COLUMNS):
        item = QTableWidgetItem(title)
        item.setTextAlignment(_alignment(column))
        table.setHorizontalHeaderItem(column, item)
        table.setColumnWidth(column, table.fontMetrics().horizontalAdvance(f"{title:>11}") + 24)
    table.horizontalHeader().setSectionResizeMode(_SENTENCE, QHeaderView.ResizeMode.Stretch)
    return table


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if column <= _SENTENCE else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


def _heading(ahead: Upcoming) -> str:
    if not ahead.sentences:
        heading = "No fresh sentences are left."
    elif ahead.sentences[0].roi is not None:
        heading = f"Ranked by {ahead.strategy}. ROI is benefit divided by cost."
    else:
        heading = f"Not ranked, for want of a model or by choice. The order is {ahead.strategy}."
    if ahead.current and ahead.current.strategy != ahead.strategy:
        heading += f" The open sentence came by {ahead.current.strategy}."
    if ahead.is_drawn:
        heading += " The open sentence was drawn at random, to measure accuracy."
    if ahead.next_strategy:
        heading += f" {ahead.next_strategy} takes over with the next ranking."
    return heading


def _cells(place: str, ranked: RankedSentence, right_to_left: bool) -> list[str]:
    numbers = (
        (ranked.benefit, ".2f"),
        (ranked.cost, ".1f"),
        (ranked.seconds, ".1f"),
        (ranked.roi, ".4f"),
    )
    return [
        place,
        running(ranked.words[:_MOST_WORDS], right_to_left),
        str(len(ranked.words)),
        *("" if number is None else format(number, style) for number, style in numbers),
    ]
