"""Work that is timed, but is no sentence's cost: review, token repair and editing the tagset."""

from dataclasses import asdict

from annotator_app.project.records import Action, Prediction, Visit
from annotator_app.session.stopwatch import Clock, Stopwatch
from selection import CostModel


class OtherWork:
    """It is logged in stretches, one with each change that it makes, so a crash loses little."""

    def __init__(self, kind: Action, clock: Clock, idle_limit: float) -> None:
        self._kind, self._clock, self._idle_limit = kind, clock, idle_limit
        self.begin_stretch()

    def begin_stretch(self) -> None:
        self._started_at = self._clock.now()
        self.stopwatch = Stopwatch(self._clock, self._idle_limit)

    def stretch(self, sentence_id: int, cost_model: CostModel) -> Visit:
        """As it would be logged if it ended now."""
        prediction = Prediction(
            strategy="",
            reason=self._kind,
            benefit=None,
            roi=None,
            model_version=0,
            expected_corrections=0,
            predicted_seconds=0,
            **asdict(cost_model),
        )
        return self.stopwatch.visit(sentence_id, prediction, self._started_at)
