"""Bringing another copy's events into the log. They change nothing by that: the claims do."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from annotator_app.errors import no_progress
from annotator_app.project.log.timeline import Timeline
from annotator_app.project.storage.database import Database
from annotator_app.project.team.id_map import IdMap

_Row = dict[str, Any]


class Arrivals(NamedTuple):
    events: list[_Row]
    work: list[_Row]
    """Visits, and other work."""


def event_ids(database: Database) -> dict[str, int]:
    """By UUID."""
    return dict(database.rows("SELECT uuid, id FROM event"))


def copy_log(theirs: Database, ours: Database, to: IdMap) -> Arrivals:
    """All that is new, in its order. A merge is its own file's bookkeeping, and stays there."""
    known, events, timeline = event_ids(ours), [], Timeline()
    our_id: dict[int, int] = {}
    for event in theirs.records("SELECT * FROM event WHERE kind != 'merge' ORDER BY id"):
        their_id = event.pop("id")
        place = timeline.place(event["annotator_id"], event["at"], event["ordered_at"])
        if event["uuid"] not in known:
            event["annotator_id"] = to.annotator(event["annotator_id"])
            event["sentence_id"] = to.sentence(event["sentence_id"])
            event["target_id"] = our_id.get(event["target_id"])
            known[event["uuid"]] = ours.execute(
                f"INSERT INTO event ({', '.join(event)}) VALUES (:{', :'.join(event)})",
                event | {"ordered_at": place},
            )
            events.append(event | {"id": known[event["uuid"]]})
        our_id[their_id] = known[event["uuid"]]

    def copy(table: str, ids: Mapping[int, int], translate: Callable[[_Row], _Row]) -> list[_Row]:
        rows = theirs.records(
            f"SELECT * FROM {table} WHERE event_id IN (SELECT value FROM json_each(?)) ORDER BY 1",
            (json.dumps([*ids]),),
        )
        rows = [row | {"event_id": ids[row["event_id"]]} | translate(row) for row in rows]
        if rows:
            ours.insert(table, {name: [row[name] for row in rows] for name in rows[0]}, no_progress)
        return rows

    def in_sentence(row: _Row) -> _Row:
        return {"sentence_id": to.sentence(row["sentence_id"])}

    arrived = {event["id"] for event in events}
    new = {there: here for there, here in our_id.items() if here in arrived}
    copy("tag_change", new, lambda row: _tag_change(row, to))
    copy("status_change", new, in_sentence)
    copy("row_change", new, lambda row: _row_change(row, to))
    copy("repair", new, lambda row: _repair(row, to))
    copy("decision", new, lambda row: {"row_id": to.row(row["subject"], row["row_id"])})
    # A hand-out knows of other people's events, but not of their times.
    rows = ours.rows("SELECT event_id FROM visit UNION ALL SELECT event_id FROM other_work")
    timed = {event_id for (event_id,) in rows}
    untimed = {there: here for there, here in our_id.items() if here not in timed}
    work = copy("visit", untimed, in_sentence) + copy("other_work", untimed, lambda row: {})
    return Arrivals(events, work)


def _tag_change(row: _Row, to: IdMap) -> _Row:
    tags = {name: to.tag(row[name]) for name in ("old_tag_id", "new_tag_id")}
    credits = {name: to.annotator(row[name]) for name in ("old_annotator_id", "new_annotator_id")}
    return {"word_id": to.word(row["word_id"]), **tags, **credits}


def _row_change(row: _Row, to: IdMap) -> _Row:
    states = {name: to.value(row["subject"], json.loads(row[name])) for name in ("old", "new")}
    return {"id": None, "row_id": to.row(row["subject"], row["row_id"]), **_as_json(states)}


def _repair(row: _Row, to: IdMap) -> _Row:
    states = {name: list(map(to.text, json.loads(row[name]))) for name in ("old", "new")}
    return {"split_off": row["split_off"] and to.sentence(row["split_off"]), **_as_json(states)}


def _as_json(values: _Row) -> _Row:
    return {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
