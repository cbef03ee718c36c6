"""A clock and a worker in whose time nothing has to be waited for."""

import heapq
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import Final, TypeVar

from annotator_app.errors import CancelledError
from selection import Effort

_Result = TypeVar("_Result")

_EPOCH: Final = datetime(2000, 1, 1, tzinfo=UTC)
_TRAINING_SECONDS_A_WORD: Final = 15e-6
_DECODING_SECONDS_A_WORD: Final = 1.5e-6
_THREADS: Final = 4
"""The 2015 paper scored on four. They share whatever an estimator adds to the first pass."""


def ranking_seconds(effort: Effort, tagged_words: int, untagged_words: int) -> float:
    """A model of how long a job takes, so that results never depend on the machine at hand."""
    trainings, decodings = (min(n, 1) + max(n - 1, 0) / _THREADS for n in effort)
    return float(
        trainings * tagged_words * _TRAINING_SECONDS_A_WORD
        + decodings * untagged_words * _DECODING_SECONDS_A_WORD
    )


class VirtualClock:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._due: list[tuple[float, int, Callable[[], None]]] = []
        self._tickets = count()

    def monotonic(self) -> float:
        return self._seconds

    def now(self) -> datetime:
        return _EPOCH + timedelta(seconds=self._seconds)

    def call_after(self, seconds: float, call: Callable[[], None]) -> None:
        heapq.heappush(self._due, (self._seconds + seconds, next(self._tickets), call))

    def run(self) -> None:
        """Make each call when it is due, until there are none."""
        while self._due:
            self._seconds, _, call = heapq.heappop(self._due)
            call()


class VirtualRunner:
    """Delivers each job after a delay. A failure ends the simulation: nobody is there to see it."""

    def __init__(self, clock: VirtualClock, delay: Callable[[], float]) -> None:
        self._clock, self._delay = clock, delay
        self._waiting: list[Callable[[], None]] = []

    def submit(
        self, job: Callable[[], _Result], deliver: Callable[[_Result | Exception], None]
    ) -> None:
        waiting, self._waiting = self._waiting, []
        self._clock.call_after(self._delay(), partial(_finish, job, deliver, waiting))

    def call_after_next_job(self, call: Callable[[], None]) -> None:
        """Once a job that is yet to be submitted has been delivered."""
        self._waiting.append(call)


def _finish(
    job: Callable[[], _Result],
    deliver: Callable[[_Result | Exception], None],
    waiting: list[Callable[[], None]],
) -> None:
    try:
        outcome = job()
    except CancelledError:
        return
    deliver(outcome)
    for call in waiting:
        call()
