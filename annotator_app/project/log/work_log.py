"""Every finished visit, in order of time and with today's tag names, for measuring the work."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final

from annotator_app.corpus.sentence import Tags
from annotator_app.errors import Progress, no_progress
from annotator_app.project.log.tag_names import TagNames
from annotator_app.project.records import Action
from annotator_app.project.storage.integrity import check_log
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
    study_block: int | None = None

    @property
    def length(self) -> int:
        return len(self.final_tags)


def logged_visits(store: Store, progress: Progress = no_progress) -> list[LoggedVisit]:
    """After a merge the log's own order is not that of time."""
    check_log(store.database)
    database, names = store.database, TagNames(store)
    undone = {event_id for (event_id,) in database.rows("SELECT id FROM undone_event")}
    end = database.value("SELECT max(event_id) FROM visit")
    visits, event_id = [], 0
    while rows := database.rows(
        f"""SELECT e.id, e.kind, e.ordered_at NOTNULL, a.name, v.sentence_id, started_at,
                   study_block, strategy, reason, active_seconds, predicted_seconds, corrections,
                   model_expected_errors, model_tags, proposed_tags, shown_tags, final_tags
            FROM visit v JOIN event e ON e.id = v.event_id JOIN annotator a ON a.id = annotator_id
            WHERE v.event_id > ? ORDER BY v.event_id LIMIT {_VISITS_A_TURN}""",
        (event_id,),
    ):
        for event_id, kind, merged_in, annotator, sentence_id, started_at, block, *rest in rows:
            confirms = kind == Action.CONFIRM and event_id not in undone
            values: list[Any] = rest[:-4]
            for tags in rest[-4:]:
                values.append(names.today(json.loads(tags or "[]"), event_id, merged_in=merged_in))
            at = datetime.fromisoformat(started_at)
            values.append(block)
            visits.append(LoggedVisit(annotator, sentence_id, at, confirms, *values))
        progress(event_id / max(end or 0, event_id))
    return sorted(visits, key=lambda visit: visit.started_at)
