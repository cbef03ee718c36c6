"""Which layers a project is annotated in, and which imported ones are shown besides."""

from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import Final

from PySide6.QtWidgets import QWidget

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.widgets import Choice, plain_label
from annotator_app.gui.importing.layer_fields import TagsetField
from annotator_app.project.importing import layer_for_tagset
from annotator_app.wording import listed

_LABELS: Final = {
    Layer.UPOS: "&UPOS: universal tags",
    Layer.XPOS: "&XPOS: the language's own tags",
    Layer.FEATS: "&Features",
    Layer.LEMMA: "&Lemma",
    Layer.GLOSS: "&Gloss",
}


class Use(Enum):
    ANNOTATE = "Annotate"
    SHOW = "Show what was imported"
    HIDE = "Leave out"


class LayersDialog(FormDialog):
    """In a hand-out, only what is shown can change."""

    def __init__(
        self,
        parent: QWidget,
        folder: Path,
        layers: Sequence[Layer],
        shown: Sequence[str],
        *,
        is_hand_out: bool,
    ) -> None:
        super().__init__(parent, "Layers", "Apply")
        self._before = layers
        self.uses: dict[Layer, Choice[Use]] = {}
        for layer, label in _LABELS.items():
            now = Use.ANNOTATE if layer in layers else Use.SHOW if layer in shown else Use.HIDE
            uses = (u for u in Use if not is_hand_out or (u is Use.ANNOTATE) == (layer in layers))
            choice = self.uses[layer] = Choice({use: use.value for use in uses})
            choice.select(now)
            choice.currentIndexChanged.connect(self._check)
            self.form.addRow(label, choice)
        self.tagset, self.remark = TagsetField(folder), plain_label(quiet=True, wrap=True)
        self.tagset.failed.connect(self.remark.setText)
        self.form.addRow("New tagset", self.tagset)
        self.remark.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.body.insertWidget(1, self.remark)
        self._check()

    def layers(self) -> tuple[Layer, ...]:
        """Those that stay keep their order."""
        in_order = dict.fromkeys([*self._before, *Layer])
        return tuple(layer for layer in in_order if self.uses[layer].value() is Use.ANNOTATE)

    def shown(self) -> tuple[str, ...]:
        return tuple(layer.value for layer in Layer if self.uses[layer].value() is Use.SHOW)

    def tagsets(self) -> dict[Layer, Tagset]:
        tagset = self.tagset.choice.value()
        layer = tagset and layer_for_tagset(tagset, self._added())
        return {layer: tagset} if layer and tagset else {}

    def _added(self) -> list[Layer]:
        return [layer for layer in self.layers() if layer not in self._before]

    def _check(self) -> None:
        layers, added = self.layers(), self._added()
        remarks = [] if layers else ["Annotate at least one layer."]
        if added:
            remarks.append(f"Confirmed sentences come back for {listed(added)} only.")
        if layers and (removed := [layer for layer in self._before if layer not in layers]):
            remarks.append(f"Your work in {listed(removed)} is kept, but not exported.")
        if layers and remarks:
            remarks.append("Earlier steps can then no longer be undone.")
        self.remark.setText(" ".join(remarks))
        self.form.setRowVisible(self.tagset, any(layer.has_tagset for layer in added))
        self.go.setEnabled(bool(layers))
