"""Agreement between annotators, and the tags that they confuse."""

from collections import Counter
from collections.abc import Mapping
from typing import Final

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTableWidget, QWidget

from annotator_app.corpus.layers import Layer
from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.value_text import in_brief
from annotator_app.gui.common.widgets import Choice, plain_label, scaled
from annotator_app.gui.team.grid import Grid
from annotator_app.project.team.agreement import Agreement

_MOST_TAGS: Final = 60
_PAIRS_IN_VIEW: Final = 4


class AgreementDialog(FormDialog):
    def __init__(self, parent: QWidget, by_layer: Mapping[Layer, Agreement]) -> None:
        super().__init__(parent, "Agreement", "Close")
        self.cancel.hide()
        self._by_layer = by_layer
        self.layer = Choice({n: f"{n.heading}: {its.agreement:.1%}" for n, its in by_layer.items()})
        self.layer.currentIndexChanged.connect(self._show_layer)
        self.layer.setVisible(len(by_layer) > 1)
        self.summary, self.caption = plain_label(), plain_label(wrap=True)
        self.summary.setFont(scaled(self.font(), 1.15))
        self.pairs, self.confusion = Grid("Annotators"), Grid("Confusion", stretches=False)
        self.pairs.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.pairs.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.pairs.itemSelectionChanged.connect(self._show_confusion)
        self.confusion.verticalHeader().show()
        widgets = self.layer, self.summary, self.pairs, self.caption, self.confusion
        for place, widget in enumerate(widgets):
            self.body.insertWidget(place, widget, widget is self.confusion)
        self._show_layer()
        self.pairs.setFocus()
        self.resize(parent.window().size() * 0.9)

    def _show_layer(self) -> None:
        agreement = self._by_layer[self.layer.value()]
        self.summary.setText(agreement.summary())
        with QSignalBlocker(self.pairs):
            self.pairs.present(*agreement.table())
            self.pairs.selectRow(0)
        n_rows = min(len(agreement.pairs), _PAIRS_IN_VIEW)
        self.pairs.setFixedHeight(self.pairs.rowHeight(0) * (n_rows + 1))
        self._show_confusion()

    def _show_confusion(self) -> None:
        layer = self.layer.value()
        first, second, confusion = self._by_layer[layer].pairs[max(self.pairs.currentRow(), 0)]
        trouble = Counter[str]()
        for (one, other), n in confusion.items():
            trouble.update({one: n * (one != other), other: n * (one != other)})
        tags = [tag for tag, _ in trouble.most_common(_MOST_TAGS)]
        cut = f", up to {_MOST_TAGS}" if len(trouble) > len(tags) else ""
        self.caption.setText(
            f"Words by {first}'s tag (rows) and {second}'s (columns). "
            f"The most confused tags come first{cut}."
        )
        counts = [[confusion[one, other] for other in tags] for one in tags]
        names = [in_brief(layer, tag) for tag in tags]
        self.confusion.present(names, [[f"{n:,}" if n else "" for n in row] for row in counts])
        self.confusion.setVerticalHeaderLabels(names)
        self.confusion.stress(
            ((r, c) for r, row in enumerate(counts) for c, n in enumerate(row) if n and r != c),
            colours(self.palette()).doubt,
        )
