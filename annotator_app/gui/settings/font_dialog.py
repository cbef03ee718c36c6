"""Choosing the font of the sentence."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QSpinBox,
    QWidget,
)

from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.preferences import TEXT_SIZES
from annotator_app.gui.common.script import in_family
from annotator_app.gui.common.widgets import Choice, plain_label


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
