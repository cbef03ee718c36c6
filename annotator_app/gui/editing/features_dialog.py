"""Setting a word's features from lists."""

from typing import Final

from PySide6.QtWidgets import QFormLayout, QFrame, QHBoxLayout, QScrollArea, QWidget

from annotator_app.corpus.feats import parse_features, spelt
from annotator_app.corpus.layers import NONE
from annotator_app.corpus.tags.features import FeatureIndex, meaning_of
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import Choice, button, menu_text, plain_label, scaled

_ROWS_IN_VIEW: Final = 12


class FeaturesDialog(FormDialog):
    """A list for each feature that the part of speech takes or the word has. Others can be added.

    Once it is accepted, `feats` is the answer.
    """

    def __init__(
        self, parent: QWidget, index: FeatureIndex, pos: str | None, current: str | None
    ) -> None:
        super().__init__(parent, f"Features of this {pos or 'word'}", "Use")
        self._own, self._known = parse_features(current), index.known()
        self._offered = index.offered(pos)
        self.slots: dict[str, Choice[str]] = {}
        self._lists = QScrollArea(widgetResizable=True)
        self._lists.setFrameShape(QFrame.Shape.NoFrame)
        self._lists.setWidget(inner := QWidget())
        self._rows = QFormLayout(inner)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(self.form.fieldGrowthPolicy())
        self.body.insertWidget(0, self._lists, 1)
        self.another: Choice[str] = Choice({})
        self.add = button("&Add", self._add_another)
        adding = QHBoxLayout()
        adding.addWidget(self.another, 1)
        adding.addWidget(self.add)
        self.outcome = plain_label(wrap=True)
        self.outcome.setFont(scaled(self.font(), 1, bold=True))
        self.form.addRow(plain_label("Another feature"), adding)
        self.another.setAccessibleName("Another feature")
        self.form.addRow(self.outcome)
        for feature in self._offered | self._own:
            self._add(feature)
        self._present()
        next(iter(self.slots.values()), self.another).setFocus()

    def feats(self) -> str:
        return spelt({name: slot.value() for name, slot in self.slots.items() if slot.value()})

    def _add(self, feature: str) -> None:
        own = self._own.get(feature, "")
        values = filter(None, [*self._offered.get(feature, ()), own, *self._known.get(feature, ())])
        titles = {value: f"{value}  {meaning_of(feature, value)}".strip() for value in values}
        slot = Choice({"": "- none", **titles})
        slot.select(own)
        slot.currentIndexChanged.connect(self._present)
        self._rows.addRow(menu_text(feature), slot)
        self.setTabOrder(next(reversed(self.slots.values()), self.go), slot)
        self.setTabOrder(slot, self.another)
        self.setTabOrder(self.another, self.add)
        self.slots[feature] = slot
        row = slot.sizeHint().height() + self._rows.verticalSpacing()
        self._lists.setMinimumHeight(row * min(len(self.slots), _ROWS_IN_VIEW))

    def _add_another(self) -> None:
        self._add(feature := self.another.value())
        self._present()
        self.slots[feature].setFocus()

    def _present(self) -> None:
        others = sorted(self._known.keys() - self.slots.keys(), key=str.lower)
        self.another.offer({name: name for name in others})
        self.add.setEnabled(bool(others))
        feats = self.feats()
        self.outcome.setText("No features" if feats == NONE else feats.replace("|", " | "))
