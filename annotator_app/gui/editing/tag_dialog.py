"""Adding a tag, or changing one."""

from PySide6.QtWidgets import (
    QLineEdit,
    QWidget,
)

from annotator_app.corpus.tags.tagset import Tag, Tagset
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import plain_label, sentence_case


class TagDialog(FormDialog):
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
