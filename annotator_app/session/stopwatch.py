"""Time spent on a sentence."""

import time
from datetime import datetime
from typing import Final, Protocol

from annotator_app.project.records import TimeSpent

_SHORTEST_SLEEP: Final = 3
"""Seconds. A time server's corrections are smaller."""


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
    longer than `idle_limit` is a break: it is left out, and marks the visit as interrupted. So
    does the computer's sleep, in which the calendar goes on while the monotonic clock stands still.
    """

    def __init__(self, clock: Clock, idle_limit: float, *, carried: float | None = None) -> None:
        """`carried` is the active time of a visit that a restart has interrupted."""
        self._clock, self._carried, self.idle_limit = clock, carried, idle_limit
        self._last_activity: float | None = 0
        self._last_date: datetime
        self.restart()

    @property
    def paused(self) -> bool:
        return self._last_activity is None

    def restart(self) -> None:
        """Forget the time since it was made. If it is paused, it stays so."""
        self.active_seconds, self.interrupted = self._carried or 0.0, self._carried is not None
        if not self.paused:
            self._begin_stretch()

    def touch(self) -> None:
        if (began := self._last_activity) is None:
            return
        began_on = self._last_date
        stretch = self._begin_stretch() - began
        slept = (self._last_date - began_on).total_seconds() - stretch
        self.interrupted |= slept > _SHORTEST_SLEEP
        if stretch <= self.idle_limit:
            self.active_seconds += stretch
        else:
            self.interrupted = True

    def pause(self) -> None:
        self.touch()
        self._last_activity = None

    def resume(self) -> None:
        if self.paused:
            self._begin_stretch()

    def time_since(self, started_at: datetime) -> TimeSpent:
        """As it would be logged if it ended now."""
        self.touch()
        elapsed = (self._clock.now() - started_at).total_seconds()
        return TimeSpent(
            started_at=started_at,
            active_seconds=self.active_seconds,
            wall_seconds=max(elapsed, self.active_seconds),  # The calendar can be set back.
            interrupted=self.interrupted,
        )

    def _begin_stretch(self) -> float:
        self._last_activity, self._last_date = self._clock.monotonic(), self._clock.now()
        return self._last_activity
