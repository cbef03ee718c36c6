"""Every finished visit, in order of time and with today's tag names, for measuring the work."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final

from annotator_app.corpus.sentence import Tags
from annotator_app.errors import Progress, no_progress
from annotator_app.project.records import Action
from annotator_app.project.store import Store

_VISITS_A_TURN: Final = 500


@dataclass(frozen=True, slots=True)
class LoggedVisit:
    """See `Visit` and `Prediction`. A stretch of other work has no tags."""

    annotator: str
    sentence_id: int
    started_at: datetime
    confirms: bool
    """Whether it ended in a confirm that stands."""
    strategy: str
    reason: str
    seconds: float
    predicted_seconds: float
    corrections: int
    model_expected_errors: float | None
    model_tags: Tags
    proposed_tags: Tags
    shown_tags: Tags
    final_tags: Tags

    @property
    def length(self) -> int:
        return len(self.final_tags)


def logged_visits(store: Store, progress: Progress = no_progress) -> list[LoggedVisit]:
    """After a merge the log's own order is not that of time."""
    database, names = store.database, TagNames(store)
    undone = {event_id for (event_id,) in database.rows("SELECT id FROM undone_event")}
    end = database.value("SELECT max(event_id) FROM visit")
    visits, event_id = [], 0
    while rows := database.rows(
        f"""SELECT e.id, e.kind, a.name, v.sentence_id, started_at, strategy, reason,
                   active_seconds, predicted_seconds, corrections, model_expected_errors,
                   model_tags, proposed_tags, shown_tags, final_tags
            FROM visit v JOIN event e ON e.id = v.event_id JOIN annotator a ON a.id = annotator_id
            WHERE v.event_id > ? ORDER BY v.event_id LIMIT {_VISITS_A_TURN}""",
        (event_id,),
    ):
        for event_id, kind, annotator, sentence_id, started_at, *rest in rows:
            confirms = kind == Action.CONFIRM and event_id not in undone
            values: list[Any] = [
                *rest[:-4],
                *(names.today(json.loads(t or "[]"), event_id) for t in rest[-4:]),
            ]
            at = datetime.fromisoformat(started_at)
            visits.append(LoggedVisit(annotator, sentence_id, at, confirms, *values))
        progress(event_id / max(end or 0, event_id))
    return sorted(visits, key=lambda visit: visit.started_at)


class TagNames:
    """The log has each tag by the name that it had then."""

    def __init__(self, store: Store) -> None:
        current = store.tag_names()
        self._given_up: defaultdict[str, list[tuple[int, str | None]]] = defaultdict(list)
        for event_id, tag_id, name in store.database.rows(
            """SELECT event_id, row_id, json_extract(old, '$.name') AS name FROM row_change
               WHERE subject = 'tag' AND name != json_extract(new, '$.name') ORDER BY id"""
        ):
            self._given_up[name].append((event_id, current.get(tag_id)))
        self._shared: dict[str | None, str] = {name: name for name in current.values()}

    def today(self, tags: Sequence[str | None], event_id: int) -> Tags:
        """Of tags that had these names at that event."""
        if not self._given_up.keys().isdisjoint(tags):
            tags = [tag and self._renamed(tag, event_id) for tag in tags]
        return tuple(map(self._shared.get, tags, tags))  # One string for each tag, to save memory.

    def _renamed(self, tag: str, event_id: int) -> str:
        later = (name for at, name in self._given_up.get(tag, ()) if at > event_id)
        return next(later, None) or tag
