"""Agreement between annotators, and the tags that they confuse."""

from collections import Counter
from typing import Final

from PySide6.QtWidgets import QTableWidget, QWidget

from annotator_app.gui.common.form_dialog import FormDialog
from annotator_app.gui.common.theme import colours
from annotator_app.gui.common.widgets import plain_label, scaled
from annotator_app.gui.team.grid import Grid
from annotator_app.project.team.agreement import Agreement

_MOST_TAGS: Final = 60
_PAIRS_IN_VIEW: Final = 4


class AgreementDialog(FormDialog):
    def __init__(self, parent: QWidget, agreement: Agreement) -> None:
        super().__init__(parent, "Agreement", "Close")
        self.cancel.hide()
        self._agreement = agreement
        self.summary, self.caption = plain_label(agreement.summary()), plain_label(wrap=True)
        self.summary.setFont(scaled(self.font(), 1.15))
        self.pairs, self.confusion = Grid("Annotators"), Grid("Confusion", stretches=False)
        self.pairs.present(*agreement.table())
        self.pairs.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.pairs.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        n_rows = min(len(agreement.pairs), _PAIRS_IN_VIEW)
        self.pairs.setFixedHeight(self.pairs.rowHeight(0) * (n_rows + 1))
        self.pairs.itemSelectionChanged.connect(self._show_confusion)
        self.confusion.verticalHeader().show()
        for place, widget in enumerate((self.summary, self.pairs, self.caption, self.confusion)):
            self.body.insertWidget(place, widget, widget is self.confusion)
        self.pairs.selectRow(0)
        self.pairs.setFocus()
        self.resize(parent.window().size() * 0.9)

    def _show_confusion(self) -> None:
        first, second, confusion = self._agreement.pairs[max(self.pairs.currentRow(), 0)]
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
        self.confusion.present(tags, [[f"{n:,}" if n else "" for n in row] for row in counts])
        self.confusion.setVerticalHeaderLabels(tags)
        self.confusion.stress(
            ((r, c) for r, row in enumerate(counts) for c, n in enumerate(row) if n and r != c),
            colours(self.palette()).doubt,
        )
