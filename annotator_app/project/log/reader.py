"""The whole log in outline, in an order that does not depend on how it was merged."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from sys import intern
from typing import Any, Final, NamedTuple

from annotator_app.errors import Progress, no_progress
from annotator_app.project.log.drafts import read_drafts
from annotator_app.project.log.timeline import Timeline
from annotator_app.project.records import Action
from annotator_app.project.storage.integrity import check_log
from annotator_app.project.store import Store

_EVENTS_A_TURN: Final = 500


class Spent(NamedTuple):
    """Of the visit that an event ended."""

    sentence_id: int
    milliseconds: int
    length: int
    interrupted: bool


@dataclass(eq=False, slots=True)
class Entry:
    """An event. Its row ids hold in this file only, and are never exported."""

    id: int
    uuid: str
    annotator: str
    action: str
    sentence_id: int
    at: str
    place: float
    """On the `Timeline`."""
    is_merged_in: bool
    visit: Spent | None
    target: "Entry | None"
    undone: bool = False

    @property
    def day(self) -> date:
        """On the annotator's own calendar."""
        return date.fromisoformat(self.at[:10])


def read_entries(store: Store, progress: Progress = no_progress) -> list[Entry]:
    """All but merges, which are nobody's work. The log only grows, so short turns see one whole."""
    check_log(store.database)
    database, entries, timeline = store.database, dict[int, Entry](), Timeline()
    last_id = database.value("SELECT coalesce(max(id), 0) FROM event")
    undos = Counter[Entry]()
    for start in range(0, last_id, _EVENTS_A_TURN):
        progress(start / last_id)
        for its_id, uuid, name, kind, sentence_id, at, place, target_id, *spent in database.rows(
            """SELECT e.id, e.uuid, a.name, e.kind, e.sentence_id, e.at, e.ordered_at, e.target_id,
                      v.sentence_id, round(v.active_seconds, 3), v.length, v.interrupted
               FROM event e JOIN annotator a ON a.id = e.annotator_id
               LEFT JOIN visit v ON v.event_id = e.id
               WHERE e.id > ? AND e.id <= ? AND e.kind != 'merge' ORDER BY e.id""",
            (start, min(start + _EVENTS_A_TURN, last_id)),
        ):
            visited, seconds, length, interrupted = spent
            visit = visited and Spent(visited, round(seconds * 1000), length, bool(interrupted))
            if target := entries.get(target_id):
                undos[target] += 1 if kind == Action.UNDO else -1
                target.undone = undos[target] > 0
            when = at, timeline.place(name, at, place), place is not None
            entries[its_id] = Entry(
                its_id, uuid, intern(name), intern(kind), sentence_id, *when, visit, target
            )
    return in_order(entries.values())


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.place, entry.annotator, entry.id))


def repairs_by(store: Store, entry: Entry) -> Iterator[list[list[dict[str, Any]]]]:
    """The sentences before and after, if the event made a repair, or undid or redid one."""
    if (entry.target or entry).action == Action.REPAIR:
        query = "SELECT old, new FROM repair WHERE event_id = ?"
        for states in store.database.rows(query, (entry.id,)):
            yield list(map(json.loads, states))


def open_seconds(store: Store) -> dict[str, float]:
    """By annotator, the active time so far of the visit that is under way."""
    drafts = read_drafts(store.database)
    return {name: draft.active_seconds for name, draft in drafts.items() if draft}
