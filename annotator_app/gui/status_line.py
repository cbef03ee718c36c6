"""The quiet line at the foot of the window."""

from PySide6.QtWidgets import QStatusBar

from annotator_app.gui.widgets import plain_label
from annotator_app.session.session import Session


class StatusLine(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.progress, self.cost, self.model, self.annotator = (
            plain_label(quiet=True) for _ in range(4)
        )
        self.addWidget(self.progress, 1)
        for label in (self.model, self.cost, self.annotator):
            self.addPermanentWidget(label)
        for label in (self.progress, self.model, self.cost, self.annotator):
            label.setContentsMargins(10, 2, 10, 2)
        self.cost.setToolTip(
            "<qt>What a sentence costs you, learnt from your times: α seconds, plus β for each "
            "word, plus γ for each correction.</qt>"
        )
        self.annotator.setToolTip("Your tags and times are recorded under this name.")

    def present(self, session: Session) -> None:
        loop, cost = session.loop, session.cost_model
        done, total = loop.queue.n_finished, len(loop.sentence_ids)
        n_excluded = len(loop.queue.excluded)
        excluded = f", {n_excluded:,} excluded" if n_excluded else ""
        self.progress.setText(f"{done:,} of {total:,} sentences confirmed{excluded}")
        self.cost.setText(f"α {cost.alpha:.1f} s    β {cost.beta:.2f} s    γ {cost.gamma:.2f} s")
        self.annotator.setText(session.annotator)
        if loop.busy:
            self.model.setText("Training…")
        elif loop.failure:
            self.model.setText("Training failed")
        else:
            self.model.setText("Model up to date" if loop.model else "No model yet")
