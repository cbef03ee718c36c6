"""A form above a row of buttons, which most dialogs are built on."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QVBoxLayout,
    QWidget,
)

_INPUT: Final = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel)


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self._on_input: Callable[[], None] | None = None
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self.form, self.body = QFormLayout(), QVBoxLayout(self)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        # Only a button that is already in the dialog stays its default once Tab has passed it.
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        self.cancel = self.buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.cancel.setAutoDefault(False)  # Or Enter would cancel while the other is disabled.
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.body.setSpacing(12)
        self.body.addLayout(self.form)
        self.body.addWidget(self.buttons)

    def ask(self, on_input: Callable[[], None] | None = None) -> bool:
        """Whether it was accepted. The fields can be read until the event loop next runs."""
        accepted = self.run(on_input)
        self.deleteLater()
        return accepted

    def run(self, on_input: Callable[[], None] | None = None) -> bool:
        """As `ask`, for a dialog that is kept. `on_input` hears of each key and click in it."""
        self._on_input = on_input
        return self.exec() == QDialog.DialogCode.Accepted

    def showEvent(self, event: QShowEvent) -> None:
        # No sooner, since asking for the window early would give every widget around it one too.
        self.windowHandle().installEventFilter(self)  # All input passes it on its way.
        super().showEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._on_input and event.type() in _INPUT:
            self._on_input()
        return super().eventFilter(watched, event)
