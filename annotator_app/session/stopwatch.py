"""Time spent on a sentence."""

import time
from datetime import datetime
from typing import Protocol

from annotator_app.project.records import Prediction, Visit


class Clock(Protocol):
    def monotonic(self) -> float: ...

    def now(self) -> datetime: ...


class SystemClock:
    def monotonic(self) -> float:
        return time.monotonic()

    def now(self) -> datetime:
        return datetime.now().astimezone()


class Stopwatch:
    """Adds up the stretches between signs of activity.

    Thinking and looking things up are part of the cost, so a quiet stretch counts. One that is
    longer than `idle_limit` is a break: it is left out, and marks the visit as interrupted.
    """

    def __init__(self, clock: Clock, idle_limit: float, *, carried: float | None = None) -> None:
        """`carried` is the active time of a visit that a restart has interrupted."""
        self._clock = clock
        self._last_activity: float | None = clock.monotonic()
        self.idle_limit = idle_limit
        self.active_seconds = carried or 0.0
        self.interrupted = carried is not None

    @property
    def paused(self) -> bool:
        return self._last_activity is None

    def touch(self) -> None:
        if self._last_activity is None:
            return
        now = self._clock.monotonic()
        stretch, self._last_activity = now - self._last_activity, now
        if stretch <= self.idle_limit:
            self.active_seconds += stretch
        else:
            self.interrupted = True

    def pause(self) -> None:
        self.touch()
        self._last_activity = None

    def resume(self) -> None:
        if self._last_activity is None:
            self._last_activity = self._clock.monotonic()

    def visit(self, sentence_id: int, prediction: Prediction, started_at: datetime) -> Visit:
        """With no tags yet, as it would be logged if it ended now."""
        self.touch()
        elapsed = (self._clock.now() - started_at).total_seconds()
        return Visit(
            sentence_id=sentence_id,
            prediction=prediction,
            started_at=started_at,
            active_seconds=self.active_seconds,
            wall_seconds=max(elapsed, self.active_seconds),  # The calendar can be set back.
            interrupted=self.interrupted,
        )
