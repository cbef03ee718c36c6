"""Choosing an order of sentences: a benefit and a cost with their parameters, or a baseline."""

from contextlib import suppress
from itertools import pairwise
from typing import Final

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from annotator_app.gui.common.widgets import Choice, plain_label, scaled
from selection import BENEFITS, COSTS, Estimator, Registry, Strategy

_CUSTOM: Final = "custom"
_ORDERS: Final = {
    "default": "Most benefit for the time (recommended)",
    _CUSTOM: "A benefit and a cost of my choice",
    "random": "Random",
    "corpus-order": "Corpus order",
}


class EstimatorBox(QGroupBox):
    changed = Signal()

    def __init__(self, title: str, registry: Registry) -> None:
        super().__init__(title)
        usable = [kind for name, kind in registry.items() if name != "true"]
        self.kind = Choice({kind: _title(kind, registry) for kind in usable})
        self.kind.setAccessibleName(title.replace("&", ""))
        self.explanation, self.findings = plain_label(wrap=True), plain_label(wrap=True)
        self._found = plain_label("What the papers found")
        self._found.setFont(scaled(self.font(), 1, bold=True))
        self.fields: dict[str, QDoubleSpinBox] = {}
        self._form = QFormLayout()
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(self.kind)
        layout.addWidget(self.explanation)
        layout.addLayout(self._form)
        layout.addWidget(self._found)
        layout.addWidget(self.findings)
        layout.addStretch()
        for name, fault in registry.faults().items():
            layout.addWidget(plain_label(f"⚠ {name} could not be loaded ({fault}).", wrap=True))
        self.kind.currentIndexChanged.connect(self._choose_kind)

    def value(self) -> Estimator:
        return self.kind.value()(**{name: field.value() for name, field in self.fields.items()})

    def select(self, estimator: Estimator) -> None:
        with QSignalBlocker(self.kind):
            self.kind.select(type(estimator))
        self.explanation.setText(estimator.explanation)
        self.findings.setText(estimator.findings)
        self._found.setVisible(bool(estimator.findings))
        while self._form.rowCount():
            self._form.removeRow(0)
        self.fields = {}
        for name, parameter in estimator.parameters().items():
            field = self.fields[name] = QDoubleSpinBox()
            numbers = parameter.minimum, parameter.maximum, estimator.values[name]
            whole = isinstance(parameter.default, int)
            field.setDecimals(0 if whole else max(3, *map(_decimals, numbers)))
            field.setRange(parameter.minimum, parameter.maximum)
            field.setValue(estimator.values[name])
            field.setAccessibleName(parameter.title)
            field.valueChanged.connect(self.changed)
            self._form.addRow(plain_label(parameter.title), field)
        for before, after in pairwise([self.kind, *self.fields.values()]):
            QWidget.setTabOrder(before, after)

    def _choose_kind(self) -> None:
        self.select(self.kind.value()())
        self.changed.emit()


def _decimals(number: float) -> int:
    return len(f"{number:.12f}".partition(".")[2].rstrip("0"))


def _title(kind: type[Estimator], registry: Registry) -> str:
    return f"{kind.title or kind.__name__} ({', '.join(registry.names_of(kind))})"


class StrategyPicker(QWidget):
    """Until it is touched it keeps the name that it was given, even one that is of no use here."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.order = Choice(_ORDERS)
        self.benefit, self.cost = EstimatorBox("&Benefit", BENEFITS), EstimatorBox("&Cost", COSTS)
        self.name = plain_label(quiet=True, wrap=True)
        self.name.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._value = name
        self._arrange()
        self._show_estimators(Strategy())
        self.select(name)
        self.order.currentIndexChanged.connect(self._choose_order)
        self.benefit.changed.connect(self._choose_estimators)
        self.cost.changed.connect(self._choose_estimators)

    def value(self) -> str:
        return self._value

    def select(self, name: str) -> None:
        with suppress(ValueError):
            self._show_estimators(Strategy(name))
        self._set(name)

    def _show_estimators(self, strategy: Strategy) -> None:
        if not (strategy.is_baseline or strategy.needs_simulation):
            benefit, cost = strategy.estimators()
            self.benefit.select(benefit)
            self.cost.select(cost)

    def _choose_order(self) -> None:
        if self.order.value() == _CUSTOM:
            self._choose_estimators()
        else:
            self.select(self.order.value())

    def _choose_estimators(self) -> None:
        self._set(Strategy.of(self.benefit.value(), self.cost.value()).name)

    def _set(self, name: str) -> None:
        self._value = name
        with QSignalBlocker(self.order):
            self.order.select(name if name in _ORDERS else _CUSTOM)
        try:
            strategy = Strategy(name)
        except ValueError as error:
            self.name.setText(f"⚠ {name} cannot be used: {error}.")
            return
        self.name.setText(f"In the timing log and on the command line: {strategy.name}")
        for box in (self.benefit, self.cost):
            box.setEnabled(not strategy.is_baseline)

    def _arrange(self) -> None:
        form, boxes, layout = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Or&der of sentences", self.order)
        for box in (self.benefit, self.cost):
            # Room for the longest texts, so that nothing jumps while one looks through them.
            box.setMinimumHeight(self.fontMetrics().height() * 18)
            boxes.addWidget(box, 1)
        layout.setSpacing(12)
        layout.addLayout(form)
        layout.addLayout(boxes, 1)
        layout.addWidget(self.name)
