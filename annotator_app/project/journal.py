"""One annotator's writes: the append-only log, the undo stack, and the visit under way."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from annotator_app.corpus.sentence import Tags
from annotator_app.project.database import Database
from annotator_app.project.records import Action, Event, Step, Visit


class Draft(NamedTuple):
    sentence_id: int
    state: dict[str, Any]


class Journal:
    """Each method that writes is one transaction."""

    def __init__(self, database: Database, annotator: str) -> None:
        self._database = database
        self._id: int = database.value(
            "SELECT id FROM annotator WHERE name = ?", (annotator,)
        ) or database.execute("INSERT INTO annotator (name) VALUES (?)", (annotator,))

    def record(self, events: Sequence[Event], draft: Draft | None) -> None:
        """Log and apply the events, and replace the draft."""
        with self._database.transaction():
            for event in events:
                event_id = self._log(event.action, event.sentence_id, event.at, event.visit)
                if event.tags or event.statuses:
                    self._log_changes(event_id, event)
                    self._apply(event_id)
                    self._push(event_id)
            self._keep(draft)

    def draft(self) -> Draft | None:
        rows = self._database.rows(
            "SELECT sentence_id, json FROM draft WHERE annotator_id = ?", (self._id,)
        )
        return Draft(rows[0][0], json.loads(rows[0][1])) if rows else None

    def next_step(self, action: Action) -> Step | None:
        """What UNDO or REDO would act on."""
        redo = action is Action.REDO
        rows = self._database.rows(
            f"""SELECT e.id, e.kind, e.sentence_id
                FROM undo_stack u JOIN event e ON e.id = u.event_id
                WHERE u.annotator_id = ? AND u.undone = ?
                ORDER BY u.event_id {"ASC" if redo else "DESC"} LIMIT 1""",
            (self._id, redo),
        )
        return Step(rows[0][0], Action(rows[0][1]), rows[0][2]) if rows else None

    def replay(self, action: Action, step: Step, at: datetime, ended: Visit | None) -> list[int]:
        """UNDO or REDO a step, and return the ids of the sentences that it bears on."""
        database, undo = self._database, action is Action.UNDO
        to, away_from = ("old", "new") if undo else ("new", "old")
        with database.transaction():
            event_id = self._log(action, step.sentence_id, at, ended, step.event_id)
            ids = {"event": event_id, "step": step.event_id}
            # Whatever someone else has changed since is theirs, and stays.
            database.execute(
                f"""INSERT INTO tag_change
                    SELECT :event, w.id, w.tag_id, w.annotator_id, {to}_tag_id, {to}_annotator_id
                    FROM tag_change JOIN word w ON w.id = word_id
                    JOIN sentence s ON s.id = w.sentence_id
                    WHERE event_id = :step AND w.tag_id IS {away_from}_tag_id
                      AND w.annotator_id IS {away_from}_annotator_id
                      AND (s.status != 'confirmed' OR s.id IN (
                          SELECT sentence_id FROM status_change
                          WHERE event_id = :step AND {away_from}_status = 'confirmed'))""",
                ids,
            )
            database.execute(
                f"""INSERT INTO status_change
                    SELECT :event, s.id, s.status, {to}_status
                    FROM status_change JOIN sentence s ON s.id = sentence_id
                    WHERE event_id = :step AND s.status = {away_from}_status""",
                ids,
            )
            self._apply(event_id)
            database.execute(
                """UPDATE undo_stack SET undone = :undo
                   WHERE annotator_id = :me AND undone = NOT :undo AND event_id = :step""",
                {"undo": undo, "me": self._id, "step": step.event_id},
            )
            if ended:
                self._keep(None)
            changed = database.rows(
                "SELECT sentence_id FROM status_change WHERE event_id = ?", (event_id,)
            )
        return sorted({step.sentence_id, *(sentence_id for (sentence_id,) in changed)})

    def last_proposal(self, sentence_id: int) -> Tags | None:
        """What the machine proposed when this annotator last saw the sentence."""
        proposed = self._database.value(
            """SELECT proposed_tags FROM visit v JOIN event e ON e.id = v.event_id
               WHERE v.sentence_id = ? AND e.annotator_id = ? ORDER BY e.id DESC LIMIT 1""",
            (sentence_id, self._id),
        )
        return tuple(json.loads(proposed)) if proposed else None

    def _log(
        self,
        action: Action,
        sentence_id: int,
        at: datetime,
        visit: Visit | None,
        target_id: int | None = None,
    ) -> int:
        event_id = self._database.execute(
            """INSERT INTO event (uuid, annotator_id, kind, sentence_id, at, target_id)
               VALUES (?, ?, ?, ?, ?, ?)""",
            (str(uuid.uuid4()), self._id, action, sentence_id, _timestamp(at), target_id),
        )
        if visit:
            row = asdict(visit)
            row |= row.pop("prediction")
            row |= {
                name: json.dumps(row[name], ensure_ascii=False)
                for name in ("proposed_tags", "shown_tags", "final_tags")
            }
            row |= {
                "event_id": event_id,
                "started_at": _timestamp(visit.started_at),
                "length": visit.length,
                "corrections": visit.corrections,
            }
            values = ", ".join(f":{name}" for name in row)
            self._database.execute(f"INSERT INTO visit ({', '.join(row)}) VALUES ({values})", row)
        return event_id

    def _log_changes(self, event_id: int, event: Event) -> None:
        # A word that already has the tag keeps its credit.
        self._database.execute_many(
            """INSERT INTO tag_change
               SELECT ?, w.id, w.tag_id, w.annotator_id, tag.id, ? FROM word w, tag
               WHERE w.id = ? AND tag.name = ? AND w.tag_id IS NOT tag.id""",
            [(event_id, self._id, word_id, tag) for word_id, tag in event.tags.items()],
        )
        self._database.execute_many(
            "INSERT INTO status_change SELECT ?, id, status, ? FROM sentence WHERE id = ?",
            [(event_id, status, sentence_id) for sentence_id, status in event.statuses.items()],
        )

    def _apply(self, event_id: int) -> None:
        self._database.execute(
            """UPDATE word SET tag_id = new_tag_id, annotator_id = new_annotator_id
               FROM tag_change WHERE event_id = ? AND word_id = word.id""",
            (event_id,),
        )
        self._database.execute(
            """UPDATE sentence SET status = new_status
               FROM status_change WHERE event_id = ? AND sentence_id = sentence.id""",
            (event_id,),
        )

    def _push(self, event_id: int) -> None:
        self._database.execute(
            "DELETE FROM undo_stack WHERE annotator_id = ? AND undone = 1", (self._id,)
        )
        self._database.execute("INSERT INTO undo_stack VALUES (?, 0, ?)", (self._id, event_id))

    def _keep(self, draft: Draft | None) -> None:
        if draft is None:
            self._database.execute("DELETE FROM draft WHERE annotator_id = ?", (self._id,))
        else:
            self._database.execute(
                "INSERT OR REPLACE INTO draft VALUES (?, ?, ?)",
                (self._id, draft.sentence_id, json.dumps(draft.state)),
            )


def _timestamp(at: datetime) -> str:
    return at.isoformat(timespec="milliseconds")
