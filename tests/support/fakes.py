"""Time, threads and estimators under the test's control."""

from dataclasses import replace
from datetime import datetime, timedelta, timezone
from unittest.mock import patch

from selection import BENEFITS, Strategy, learn


class FakeClock:
    def __init__(self):
        self._seconds = 0.0
        self.calendar = datetime(2026, 3, 2, 9, 0, tzinfo=timezone(timedelta(hours=1)))

    def wait(self, seconds):
        self._seconds += seconds
        self.calendar += timedelta(seconds=seconds)

    def monotonic(self):
        return self._seconds

    def now(self):
        return self.calendar


class ManualRunner:
    def __init__(self):
        self.waiting = []
        self.n_submitted = 0

    def submit(self, job, deliver):
        self.waiting.append((job, deliver))
        self.n_submitted += 1

    def finish_one(self):
        job, deliver = self.waiting.pop(0)
        deliver(job())

    def fail_one(self, error):
        self.waiting.pop(0)[1](error)

    def finish_all(self):
        while self.waiting:
            self.finish_one()


def candidates_of(snapshot):
    """What `learn` hands to an estimator."""
    seen = []

    def spy(_, candidates):
        seen.append(candidates)
        return candidates.text.lengths

    with patch.object(BENEFITS["const"], "score", spy):
        learn(replace(snapshot, strategy=Strategy("const/const")))
    return seen[0]
