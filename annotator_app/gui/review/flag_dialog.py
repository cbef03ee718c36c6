"""Flagging a sentence for a second look."""

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QLineEdit,
    QWidget,
)

from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import button


class FlagDialog(FormDialog):
    def __init__(self, parent: QWidget, flag: str | None) -> None:
        super().__init__(parent, "Flag the sentence", "Flag")
        self.note, self._is_removed = QLineEdit(flag or "", placeholderText="Optional"), False
        self.form.addRow("&Note", self.note)
        if flag is not None:
            remove = button("&Remove the flag", self._remove)
            self.buttons.addButton(remove, QDialogButtonBox.ButtonRole.ActionRole)
        self.note.setFocus()

    def flag(self) -> str | None:
        return None if self._is_removed else self.note.text().strip()

    def _remove(self) -> None:
        self._is_removed = True
        self.accept()
