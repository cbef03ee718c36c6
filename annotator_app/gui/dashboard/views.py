"""Widgets for the blocks of a section."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from annotator_app.analytics.presentation.blocks import (
    Block,
    Charts,
    Figure,
    Figures,
    Heading,
    Note,
    Table,
)
from annotator_app.analytics.presentation.chart import Chart, Ink, svg
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import plain_label, scaled


class ChartView(QWidget):
    def __init__(self, chart: Chart) -> None:
        super().__init__()
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setMinimumWidth(180)
        self.setMaximumHeight(460)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours(self.palette())
        inks = {ink: getattr(theme, ink).name() for ink in Ink}
        drawing = svg(self.chart, self.width(), self.height(), inks, self.fontInfo().family())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            QSvgRenderer(drawing.encode()).render(painter, QRectF(self.rect()))


class SectionView(QScrollArea):
    def __init__(self, title: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(title)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._blocks: list[Block] | None = None

    def present(self, blocks: list[Block]) -> None:
        if blocks == self._blocks:
            return
        self._blocks = blocks
        layout = QVBoxLayout(page := QWidget())
        page.setBackgroundRole(QPalette.ColorRole.Base)
        layout.setContentsMargins(20, 16, 20, 12)
        layout.setSpacing(14)
        match blocks:
            case [Note(why_it_is_empty)]:
                layout.addWidget(note := _label(why_it_is_empty, wrap=True))
                note.setAlignment(Qt.AlignmentFlag.AlignCenter)
                note.setFont(scaled(note.font(), 1.2))
                note.setMargin(120)
            case _:
                for block in blocks:
                    layout.addWidget(_view(block), isinstance(block, Charts))
                layout.addStretch()
        self.setWidget(page)


def figures_view(figures: Iterable[Figure], *, spread: bool = False) -> QWidget:
    row = QHBoxLayout(view := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(20 if spread else 44)
    for label, value, detail in figures:
        row.addLayout(column := QVBoxLayout(), int(spread))
        column.setSpacing(1)
        for text in (
            _label(label, quiet=True),
            number := _label(value),
            _label(detail, quiet=True),
        ):
            column.addWidget(text)
        number.setFont(scaled(view.font(), 1.7, bold=True))
        column.addStretch()
    if not spread:
        row.addStretch()
    return view


def _view(block: Block) -> QWidget:
    match block:
        case Heading(text):
            heading = _label(text)
            heading.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
            heading.setFont(scaled(heading.font(), 1.15, bold=True))
            return heading
        case Note(text):
            return _label(text, wrap=True)
        case Figures(figures):
            return figures_view(figures)
        case Table():
            return _table(block)
        case Charts(charts):
            row = QHBoxLayout(view := QWidget())
            row.setContentsMargins(0, 0, 0, 0)
            row.setSpacing(18)
            for chart in charts:
                row.addWidget(ChartView(chart))
            view.setMinimumHeight(300 if len(charts) == 1 else 220)
            return view


def _table(table: Table) -> QWidget:
    grid = QGridLayout(view := QWidget())
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(32)
    grid.setVerticalSpacing(4)
    for row, cells in enumerate([table.header, *table.rows]):
        for column, text in enumerate(cells):
            side = (
                Qt.AlignmentFlag.AlignLeft
                if column < table.n_names
                else Qt.AlignmentFlag.AlignRight
            )
            grid.addWidget(_label(text, quiet=not row), row, column, side)
    grid.setColumnStretch(len(table.header), 1)
    return view


def _label(text: str, *, quiet: bool = False, wrap: bool = False) -> QLabel:
    label = plain_label(text, quiet=quiet, wrap=wrap)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label
