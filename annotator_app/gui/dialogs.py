"""The small dialogs."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from annotator_app.corpus.tagset import Tagset, fault_of_new_tag
from annotator_app.corpus.writers import WRITERS
from annotator_app.gui.keys import BINDINGS
from annotator_app.gui.widgets import Choice, plain_label, scaled
from annotator_app.project.exporting import Unconfirmed
from annotator_app.session.proposal import N_ALTERNATIVES


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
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

    def ask(self) -> bool:
        """Whether it was accepted. The fields can be read until the event loop next runs."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted


class AddTagDialog(FormDialog):
    def __init__(self, parent: QWidget, tagset: Tagset, name: str) -> None:
        super().__init__(parent, "Add a tag", "Add")
        self._tagset = tagset
        self.name, self.description = QLineEdit(name), QLineEdit(placeholderText="Optional")
        self.fault = plain_label(quiet=True, wrap=True)
        self.form.addRow("&Tag", self.name)
        self.form.addRow("&Description", self.description)
        self.form.addRow("", self.fault)
        self.name.textChanged.connect(self._check)
        self.name.setFocus()
        self._check()

    def _check(self) -> None:
        fault = fault_of_new_tag(self.name.text().strip(), self._tagset.index)
        self.fault.setText(
            f"{fault[0].upper()}{fault[1:]}." if fault else "Tags are case-sensitive."
        )
        self.go.setEnabled(fault is None)


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Export corpus", "Export…")
        self.file_format = Choice({name: writer.title for name, writer in WRITERS.items()})
        self.unconfirmed = Choice(
            {
                Unconfirmed.KEEP: "Keep them as imported",
                Unconfirmed.PREDICT: "Fill in the model's tags, marked as predicted",
                Unconfirmed.OMIT: "Leave them out",
            }
        )
        self.form.addRow("&Format", self.file_format)
        self.form.addRow("&Unconfirmed sentences", self.unconfirmed)
        self.per_file = QCheckBox("A file for &each imported file, in a folder")
        self.mark_status = QCheckBox("Say in a &comment whether each sentence is confirmed")
        self.form.addRow("", self.per_file)
        self.form.addRow("", self.mark_status)
        self.file_format.currentIndexChanged.connect(self._enable)
        self.form.addRow(plain_label("Every tag that a person set is always exported.", quiet=True))
        self.file_format.setFocus()

    def _enable(self) -> None:
        self.mark_status.setEnabled(WRITERS[self.file_format.value()].keeps_everything)


class KeysDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys", "Close")
        self.cancel.hide()
        self.form.setHorizontalSpacing(24)
        self.form.setVerticalSpacing(4)
        rows = [
            ("Letters", "Type a tag; any case will do"),
            (f"1–{N_ALTERNATIVES}", "Pick one of the model's alternatives"),
            *((binding.label, binding.title.rstrip("…")) for binding in BINDINGS.values()),
            ("NOUN ?", "The model doubts this tag"),
            ("NOUN •", "You changed this tag"),
        ]
        for key, use in rows:
            label = plain_label(key)
            label.setFont(scaled(self.font(), 1, bold=True))
            self.form.addRow(label, plain_label(use))
