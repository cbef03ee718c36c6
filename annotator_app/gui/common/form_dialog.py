"""The small dialogs."""

from collections.abc import Callable, Sequence
from typing import Final

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from annotator_app.corpus.formats.registry import WRITERS
from annotator_app.corpus.tags.tagset import Tag, Tagset
from annotator_app.gui.common.preferences import TEXT_SIZES
from annotator_app.gui.common.script import in_family
from annotator_app.gui.common.widgets import Choice, button, plain_label, sentence_case
from annotator_app.project.exporting import Only, Unconfirmed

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


class TagDialog(FormDialog):
    """For a new tag, or to change one."""

    def __init__(self, parent: QWidget, tagset: Tagset, tag: Tag, *, is_new: bool) -> None:
        title, verb = ("Add a tag", "Add") if is_new else (f"Change {tag.name}", "Change")
        super().__init__(parent, title, verb)
        self._tagset, self._instead_of = tagset, None if is_new else tag.name
        self._fields = self.name, self.description, self.example, self.key = tuple(
            map(QLineEdit, tag)
        )
        self.fault = plain_label(quiet=True, wrap=True)
        for label, field in zip(
            ("&Tag", "&Description", "&Example", "&Key"), self._fields, strict=True
        ):
            self.form.addRow(label, field)
            field.setPlaceholderText("" if field is self.name else "Optional")
            field.textChanged.connect(self._check)
        self.key.setPlaceholderText("Optional: a character that gives this tag at once")
        self.form.addRow("", self.fault)
        self.name.setFocus()
        self._check()

    def tag(self) -> Tag:
        return Tag._make(field.text().strip() for field in self._fields)

    def _check(self) -> None:
        fault = self._tagset.fault_of(self.tag(), self._instead_of)
        remark = "A new name shows on every word." if self._instead_of else ""
        self.fault.setText(sentence_case(fault) if fault else f"Tags are case-sensitive. {remark}")
        self.go.setEnabled(fault is None)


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


class FontDialog(FormDialog):
    def __init__(self, parent: QWidget, family: str, points: int, words: Sequence[str]) -> None:
        super().__init__(parent, "Font", "Use")
        families = QFontDatabase.families()
        self.family = Choice({"": "The system's", **{name: name for name in families}})
        self.family.select(family if family in families else "")
        self.points = QSpinBox(minimum=TEXT_SIZES[0], maximum=TEXT_SIZES[-1], suffix=" pt")
        self.points.setValue(points)
        self._sample = plain_label(" ".join(words[:12]) or "Aa Αα Яя")
        self._sample.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._sample.setFixedSize(520, 130)
        self.form.addRow("&Font", self.family)
        self.form.addRow("&Size", self.points)
        self.form.addRow(self._sample)
        self.family.currentIndexChanged.connect(self._show_sample)
        self.points.valueChanged.connect(self._show_sample)
        self.family.setFocus()
        self._show_sample()

    def _show_sample(self) -> None:
        font = in_family(self.font(), self.family.value())
        font.setPointSize(self.points.value())
        self._sample.setFont(font)


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, usual_format: str) -> None:
        super().__init__(parent, "Export corpus", "Export…")
        self.file_format = Choice({name: writer.title for name, writer in WRITERS.items()})
        self.only = Choice({None: "All", Only.CONFIRMED: "Only confirmed ones"})
        self.unconfirmed = Choice(
            {
                Unconfirmed.KEEP: "Keep them as imported",
                Unconfirmed.PREDICT: "Fill in the model's tags, marked as predicted",
                Unconfirmed.OMIT: "Leave them out",
            }
        )
        self.form.addRow("&Format", self.file_format)
        self.form.addRow("&Sentences", self.only)
        self.form.addRow("&Unconfirmed sentences", self.unconfirmed)
        self.per_file = QCheckBox("A file for &each imported file, in a folder")
        self.mark_status = QCheckBox("Give each sentence's status in a &comment")
        self.form.addRow("", self.per_file)
        self.form.addRow("", self.mark_status)
        self._remark = plain_label(quiet=True)
        self.form.addRow(self._remark)
        for choice in (self.file_format, self.only):
            choice.currentIndexChanged.connect(self._enable)
        if usual_format in WRITERS:
            self.file_format.select(usual_format)
        self.file_format.setFocus()
        self._enable()

    def _enable(self) -> None:
        self.mark_status.setEnabled(WRITERS[self.file_format.value()].keeps_everything)
        self.unconfirmed.setEnabled(has_all := self.only.value() is None)
        self._remark.setText(
            "Every tag that a person set is exported."
            if has_all
            else "Partly tagged, skipped and excluded sentences are left out."
        )
