"""An order of events that is the same in every file that has them."""

from datetime import datetime


class Timeline:
    """It is told of a file's events one by one, but for merges, in the order of their ids."""

    def __init__(self) -> None:
        self._latest: dict[object, float] = {}

    def place(self, annotator: object, at: str, ordered_at: float | None) -> float:
        """A time that stands still while a clock that was set back catches up.

        An event that was merged in keeps the one that it had in its own file.
        """
        if ordered_at is not None:
            return ordered_at
        time = datetime.fromisoformat(at).timestamp()
        self._latest[annotator] = max(time, self._latest.get(annotator, time))
        return self._latest[annotator]
