"""The quiet line at the foot of the window."""

from PySide6.QtWidgets import QStatusBar

from annotator_app.gui.common.widgets import plain_label
from annotator_app.session.learning.learning_loop import LearningLoop
from annotator_app.session.session import Session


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
        loop, cost = session.loop, session.cost_model
        self.progress.setText(_progress(loop))
        index = loop.index_of.get(session.current.sentence.id) if session.current else None
        self.place.setText("" if index is None else f"Sentence {index + 1:,}")
        self.cost.setText(f"α {cost.alpha:.1f} s    β {cost.beta:.2f} s    γ {cost.gamma:.2f} s")
        self.annotator.setText(session.annotator)
        if loop.busy:
            self.model.setText("Training…")
        elif loop.failure:
            self.model.setText("Training failed")
        else:
            self.model.setText("Model up to date" if loop.model else "No model yet")


def _progress(loop: LearningLoop) -> str:
    done, total, n_excluded = loop.queue.n_finished, len(loop.sentence_ids), len(loop.excluded)
    parts = [f"{done:,} of {total:,} sentences confirmed"]
    if n_excluded:
        parts.append(f"{n_excluded:,} excluded")
    if loop.n_withheld:
        parts.append(f"{total - done - n_excluded - loop.n_withheld:,} left for you")
    return ", ".join(parts)
