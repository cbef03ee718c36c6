"""Fields for choosing a project's layers and their tagset."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QWidget

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import BUILT_IN, Tagset, load_tagset
from annotator_app.errors import UserError
from annotator_app.gui.common.widgets import Choice, button
from annotator_app.gui.importing.read_options_form import AUTOMATIC


class LayerBoxes(QWidget):
    """At least one stays ticked."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {layer: QCheckBox(layer.heading) for layer in Layer}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for box in self.boxes.values():
            row.addWidget(box)
            box.toggled.connect(lambda _, box=box: self._toggle(box))
        row.addStretch()

    def layers(self) -> tuple[Layer, ...]:
        return tuple(layer for layer, box in self.boxes.items() if box.isChecked())

    def tick(self, layers: Collection[Layer]) -> None:
        """Quietly."""
        for layer, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setChecked(layer in layers)

    def _toggle(self, box: QCheckBox) -> None:
        if self.layers():
            self.changed.emit()
        else:
            box.setChecked(True)


class TagsetField(QWidget):
    """A built-in tagset, one from a file, or None for whichever suits."""

    loaded = Signal()
    failed = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        built_in: dict[Tagset | None, str] = {
            load_tagset(name): title for name, title in BUILT_IN.items()
        }
        self.choice = Choice({None: AUTOMATIC, **built_in})
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.choice, 1)
        row.addWidget(button("From a file…", self._load))

    def _load(self) -> None:
        title = "Tagset: a list of tags, or CSV with description, example and key"
        if name := QFileDialog.getOpenFileName(self, title, str(self._folder))[0]:
            try:
                tagset = load_tagset(name)
            except UserError as error:
                self.failed.emit(str(error))
            else:
                self.choice.add(tagset, f"{Path(name).name} ({len(tagset):,} tags)")
                self.choice.select(tagset)
                self.loaded.emit()
