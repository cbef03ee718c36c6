"""Asking for a value away from the desk: for some hits of a search, or for a dispute."""

from PySide6.QtWidgets import QLineEdit, QWidget

from annotator_app.corpus.layers import NONE, Layer, fault_of_value, tidied
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import plain_label, sentence_case
from annotator_app.gui.editing.tag_pickers import find_tag
from annotator_app.session.completion import complete_text
from annotator_app.session.session import Session
from annotator_app.wording import listed


class ValueDialog(FormDialog):
    """For a layer that has no tagset."""

    def __init__(self, parent: QWidget, title: str, session: Session, layer: Layer) -> None:
        super().__init__(parent, title, "Use")
        self._session, self._layer = session, layer
        self.field, self.remark = QLineEdit(), plain_label(quiet=True, wrap=True)
        self.form.addRow(f"&{layer.heading}", self.field)
        self.form.addRow("", self.remark)
        self.field.textChanged.connect(self._check)
        self.field.setFocus()
        self._check()

    def _check(self) -> None:
        layer, typed = self._layer, self.field.text().strip()
        if layer is Layer.FEATS:
            found = self._session.corpus.usage.features().complete(typed, None, None)
            is_valid = bool(typed and (found or typed.startswith("-")))
            remark = (
                f"Type values, as in acc pl. The others stay. -case removes one, and {NONE} all."
            )
            remark = found[0] if is_valid and found and not typed.startswith("-") else remark
        else:
            fault = fault_of_value(layer, typed)
            tagset, is_valid = self._session.tagsets[layer], fault is None
            alike = [value for value in complete_text(typed, tagset) if value in tagset]
            remark = f"In use: {listed(alike)}" if alike else f"No word has this {layer} yet."
            remark = sentence_case(fault) if fault else remark
        self.remark.setText(remark)
        self.go.setEnabled(is_valid)


def ask_for_value(parent: QWidget, title: str, session: Session, layer: Layer) -> str | None:
    """Features come back as they were typed, since that says what is to change."""
    if layer.has_tagset:
        return find_tag(parent, title, session.tagsets[layer])
    if not (dialog := ValueDialog(parent, title, session, layer)).ask():
        return None
    return tidied(layer, dialog.field.text())
