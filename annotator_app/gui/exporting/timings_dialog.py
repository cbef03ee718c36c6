"""What to export of the timing log, with its hours and pay in view."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Final

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from annotator_app.corpus.formats.tables.spreadsheets import SHEET_WRITERS
from annotator_app.errors import UserError
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import Choice, plain_label, scaled
from annotator_app.gui.exporting.period_picker import PeriodPicker
from annotator_app.project.timings.exporting import Kind, Overview, Request
from annotator_app.project.timings.scope import Scope
from annotator_app.project.timings.timesheet import Pay, Totals, Unit, Workday, still_open

_KINDS: Final = {
    Kind.VISITS: "Visits: each stay on a sentence, with its times",
    Kind.TIMESHEET: "Timesheet: hours and pay, by annotator and day",
    Kind.EVENTS: "Raw events: each tag change, pause, skip and undo",
}
_HEADINGS: Final = ("Annotator", "Pseudonym", "Hours", "Sentences", "Words", "Pay")
_PSEUDONYM: Final = _HEADINGS.index("Pseudonym")
_FIGURES: Final = range(_HEADINGS.index("Hours"), len(_HEADINGS))
_CLOCK: Final = "Hours are active time, review included, without pauses and breaks."


class TimingsDialog(FormDialog):
    def __init__(self, parent: QWidget, overview: Overview, today: date, pay: Pay | None) -> None:
        super().__init__(parent, "Timing log and timesheets", "Export…")
        self._overview = overview
        days = [day for _, day in overview.worked[Kind.EVENTS]] or [today]
        self.period = PeriodPicker(today, (min(days), max(days)))
        self.annotators = _AnnotatorList(overview)
        self.everybody = QCheckBox("Every&body")
        self.rate = QLineEdit(f"{pay.rate:f}" if pay else "", placeholderText="Optional: 18.50")
        self.unit = Choice({unit: f"for each {unit}" for unit in Unit})
        self.unit.select(pay.unit if pay else Unit.HOUR)
        self.unit.setAccessibleName("Unit of pay")
        self.kind = Choice(_KINDS)
        self.kind.select(Kind.TIMESHEET)
        self.file_format = Choice({name: writer.title for name, writer in SHEET_WRITERS.items()})
        self.file_format.setItemText(0, "CSV: for programs. Excel may garble its letters")
        self.file_format.select("xlsx")
        self.pseudonyms = QCheckBox("Pseudo&nyms in place of names")
        self.total, self.remark = plain_label(), plain_label(quiet=True, wrap=True)
        self.total.setFont(scaled(self.font(), 1.15, bold=True))
        self.fault = plain_label(wrap=True)
        self._arrange()
        self.period.changed.connect(self._present)
        self.annotators.itemChanged.connect(self._present)
        self.everybody.clicked.connect(self._tick_all)
        self.rate.textChanged.connect(self._present)
        self.rate.textEdited.connect(self._turn_to_timesheet)
        self.pseudonyms.toggled.connect(self._present)
        for choice in (self.unit, self.kind):
            choice.currentIndexChanged.connect(self._present)
        self.period.setFocus()
        self._present()

    def request(self) -> Request:
        return Request(
            kind=self.kind.value(),
            scope=self._scope(),
            pay=self._pay(),
            pseudonyms=self.pseudonyms.isChecked(),
            file_format=self.file_format.value(),
        )

    def _scope(self) -> Scope:
        ticked = self.annotators.ticked()
        if ticked is not None:  # One who has no rows of this kind is no mistake among others.
            have_rows = {name for name, _ in self._overview.worked[self.kind.value()]}
            ticked = tuple(name for name in ticked if name in have_rows) or ticked
        return Scope(ticked, *self.period.days())

    def _pay(self) -> Pay | None:
        return Pay.parse(self.rate.text(), self.unit.value()) if self.rate.text().strip() else None

    def _tick_all(self) -> None:
        state = self.everybody.checkState()
        with QSignalBlocker(self.annotators):
            for item in self.annotators.items.values():
                item.setCheckState(0, state)
        self._present()

    def _turn_to_timesheet(self) -> None:
        """Only that has the pay in it."""
        self.kind.select(Kind.TIMESHEET)

    def _present(self) -> None:
        overview, scope, kind = self._overview, self._scope(), self.kind.value()
        pay, fault = None, ""
        try:
            pay = self._pay()
            scope.check(overview.worked[kind], kind.noun)
        except UserError as error:
            fault = f"⚠ {error}"
        anybody = replace(scope, annotators=None)
        days = [day for day in overview.days if anybody.has(day.annotator, day.day)]
        self.annotators.present(days, pay, with_pseudonyms=self.pseudonyms.isChecked())
        chosen = [day for day in days if scope.has_annotator(day.annotator)]
        self.total.setText(Totals.of(chosen, pay).summary())
        self.remark.setText(f"{_CLOCK} {still_open(overview.open_seconds, scope)}")
        self.everybody.setChecked(scope.annotators is None)
        self.fault.setText(fault)
        self.go.setEnabled(not fault)

    def _arrange(self) -> None:
        pay, label = QHBoxLayout(), plain_label("&Rate")
        pay.addWidget(self.rate, 1)
        pay.addWidget(self.unit, 1)
        label.setBuddy(self.rate)
        self.form.addRow("&Days", self.period)
        self.form.addRow("&Annotators", self.annotators)
        self.form.addRow("", self.everybody)
        self.form.setRowVisible(self.everybody, len(self.annotators.items) > 1)
        self.form.addRow(label, pay)
        self.form.addRow("Total", self.total)
        self.form.addRow("", self.remark)
        self.form.addRow("&Export", self.kind)
        self.form.addRow("&Format", self.file_format)
        self.form.addRow("", self.pseudonyms)
        self.body.insertWidget(1, self.fault)
        self.resize(700, 560)


class _AnnotatorList(QTreeWidget):
    def __init__(self, overview: Overview) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setHeaderLabels(_HEADINGS)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMinimumSectionSize(72)
        self.items = {
            name: QTreeWidgetItem(self, [name, overview.pseudonyms[name]])
            for name in sorted(overview.pseudonyms, key=str.casefold)
        }
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for item in self.items.values():
            item.setCheckState(0, Qt.CheckState.Checked)
        for item in (self.headerItem(), *self.items.values()):
            for column in _FIGURES:
                item.setTextAlignment(column, right)

    def ticked(self) -> tuple[str, ...] | None:
        """None if all are."""
        checked = Qt.CheckState.Checked
        names = tuple(name for name, item in self.items.items() if item.checkState(0) is checked)
        return None if len(names) == len(self.items) else names

    def present(self, days: Sequence[Workday], pay: Pay | None, *, with_pseudonyms: bool) -> None:
        self.setColumnHidden(_PSEUDONYM, not with_pseudonyms)
        with QSignalBlocker(self):
            for name, item in self.items.items():
                totals = Totals.of([day for day in days if day.annotator == name], pay)
                for column, figure in zip(_FIGURES, totals.figures(), strict=True):
                    item.setText(column, figure)
