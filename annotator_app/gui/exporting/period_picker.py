"""Choosing days: a usual period with one click, or any two dates."""

from datetime import date
from functools import partial

from PySide6.QtCore import QDate, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QDateEdit, QHBoxLayout, QVBoxLayout, QWidget

from annotator_app.gui.common.widgets import button, plain_label, scaled
from annotator_app.project.timings.scope import Period


class PeriodPicker(QWidget):
    changed = Signal()

    def __init__(self, today: date, logged: tuple[date, date]) -> None:
        """`logged` is the first and the last day with any work."""
        super().__init__()
        self._today, self._logged = today, logged
        self._is_all = True
        self._group = QButtonGroup(self)
        self.first, self.last = QDateEdit(), QDateEdit()
        usual, dates = QHBoxLayout(), QHBoxLayout()
        usual.setSpacing(4)
        for period in (None, *Period):
            title = period.replace("-", " ").capitalize() if period else "All"
            usual.addWidget(choice := button(title, partial(self.select, period)))
            choice.setCheckable(True)
            choice.toggled.connect(partial(self._embolden, choice))
            self._group.addButton(choice)
        for title, field in (("Fro&m", self.first), ("&to", self.last)):
            dates.addWidget(label := plain_label(title))
            label.setBuddy(field)
            dates.addWidget(field)
            field.setDisplayFormat("yyyy-MM-dd")
            field.setCalendarPopup(True)
            field.calendarWidget().setFirstDayOfWeek(Qt.DayOfWeek.Monday)
            field.dateChanged.connect(self._edit)
        dates.addWidget(plain_label("inclusive, by each annotator's calendar", quiet=True), 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(usual)
        layout.addLayout(dates)
        self.setFocusProxy(self._group.buttons()[0])
        self._group.buttons()[0].click()

    def days(self) -> tuple[date | None, date | None]:
        if self._is_all:
            return None, None
        first, last = (f.date() for f in (self.first, self.last))
        return (
            date(first.year(), first.month(), first.day()),
            date(last.year(), last.month(), last.day()),
        )

    def select(self, period: Period | None) -> None:
        self._is_all = period is None
        days = period.days(self._today) if period else self._logged
        for field, day in zip((self.first, self.last), days, strict=True):
            with QSignalBlocker(field):
                field.setDate(QDate(day.year, day.month, day.day))
        self.changed.emit()

    def _embolden(self, choice: QWidget, is_chosen: bool) -> None:
        """On a dark page, a button that is down looks much like the others."""
        choice.setFont(scaled(self.font(), 1, bold=is_chosen))

    def _edit(self) -> None:
        self._is_all = False
        if chosen := self._group.checkedButton():
            self._group.setExclusive(False)  # Or one would have to stay down.
            chosen.setChecked(False)
            self._group.setExclusive(True)
        self.changed.emit()
