"""The quiet line at the foot of the window."""

from PySide6.QtWidgets import QStatusBar

from annotator_app.gui.common.widgets import plain_label
from annotator_app.session.session import Session
from annotator_app.session.status import SentenceCounts


class StatusLine(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.progress, self.place, self.cost, self.model, self.annotator = (
            plain_label(quiet=True) for _ in range(5)
        )
        self.addWidget(self.progress, 1)
        for label in (self.place, self.model, self.cost, self.annotator):
            self.addPermanentWidget(label)
        for label in (self.progress, self.place, self.model, self.cost, self.annotator):
            label.setContentsMargins(10, 2, 10, 2)
        self.cost.setToolTip(
            "<qt>What a sentence costs you: α seconds, plus β for each word, plus γ for each "
            "correction. These start as published averages, and follow your own times.</qt>"
        )
        self.annotator.setToolTip("Your tags and times are recorded under this name.")

    def present(self, session: Session) -> None:
        model, cost = session.training.status(), session.status.cost_model
        self.progress.setText(_progress(session.status.counts()))
        if (current := session.current) and current.sentence.id in session.corpus:
            self.place.setText(f"Sentence {session.corpus.index_of(current.sentence.id) + 1:,}")
        else:
            self.place.clear()
        self.cost.setText(f"α {cost.alpha:.1f} s    β {cost.beta:.2f} s    γ {cost.gamma:.2f} s")
        self.annotator.setText(session.annotator)
        if model.is_training:
            self.model.setText("Training…")
        elif model.failure:
            self.model.setText("Training failed")
        else:
            self.model.setText("Model up to date" if model.has_model else "No model yet")


def _progress(counts: SentenceCounts) -> str:
    parts = [f"{counts.confirmed:,} of {counts.total:,} sentences confirmed"]
    if counts.excluded:
        parts.append(f"{counts.excluded:,} excluded")
    if counts.withheld:
        parts.append(f"{counts.left:,} left for you")
    return ", ".join(parts)
