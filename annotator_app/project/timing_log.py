"""Reading the log of visits: for the cost model, and for people."""

import csv
from pathlib import Path
from typing import Final, Literal

from annotator_app.corpus.writing import as_cells, replacing
from annotator_app.errors import Progress, UserError, no_progress
from annotator_app.project.store import Store

_VISITS: Final = """visit v JOIN event e ON e.id = v.event_id
                    JOIN annotator a ON a.id = e.annotator_id"""
_COLUMNS: Final = {
    "sentence_id": "CASE WHEN v.length THEN s.name ELSE '' END",
    "annotator": "a.name",
    "action": "e.kind",
    "started_at": "v.started_at",
    "active_seconds": "round(v.active_seconds, 3)",
    "wall_seconds": "round(v.wall_seconds, 3)",
    "interrupted": "v.interrupted",
    "length": "v.length",
    "corrections": "v.corrections",
    "expected_corrections": "v.expected_corrections",
    "predicted_seconds": "v.predicted_seconds",
    "alpha": "v.alpha",
    "beta": "v.beta",
    "gamma": "v.gamma",
    "strategy": "v.strategy",
    "benefit": "v.benefit",
    "roi": "v.roi",
    "model_version": "v.model_version",
    "shown_tags": "v.shown_tags",
    "final_tags": "v.final_tags",
    "reason": "v.reason",
    "undone": "e.id IN undone_event",
    "sentence_number": "CASE WHEN v.length THEN max(s.position + 1, 0) ELSE 0 END",
    "event_id": "e.uuid",
    "study_block": "v.study_block",
    "first_shown_tags": "coalesce(v.first_shown_tags, v.shown_tags)",
}
_VISITS_A_TURN: Final = 500


def ordinary_timings(store: Store, annotator: str, limit: int) -> list[tuple[int, int, float]]:
    """(length, corrections, seconds) of the latest visits that show what a sentence costs.

    Those are uninterrupted first readings that ended in a confirm that stands. Oldest first.
    """
    rows = store.database.rows(
        f"""SELECT v.length, v.corrections, v.active_seconds FROM {_VISITS}
            WHERE a.name = ? AND e.kind = 'confirm' AND NOT v.interrupted
              AND v.reason IN ('ranked', 'unranked', 'random') AND e.id NOT IN undone_event
              AND NOT EXISTS (SELECT 1 FROM repair WHERE split_off = v.sentence_id)
              AND NOT EXISTS (
                  SELECT 1 FROM visit earlier JOIN event ending ON ending.id = earlier.event_id
                  WHERE earlier.sentence_id = v.sentence_id AND ending.annotator_id = a.id
                    AND ending.id < e.id AND ending.kind = 'leave')
            ORDER BY v.event_id DESC LIMIT ?""",
        (annotator, limit),
    )
    return rows[::-1]


def latest_block(store: Store, annotator: str) -> tuple[int, int]:
    """The annotator's last block of a study, and its sentences that were confirmed or skipped."""
    rows = store.database.rows(
        f"""SELECT v.study_block, count(*) FROM {_VISITS}
            WHERE v.study_block IS NOT NULL AND a.name = ?
              AND e.kind IN ('confirm', 'skip') AND e.id NOT IN undone_event
            GROUP BY v.study_block ORDER BY v.study_block DESC LIMIT 1""",
        (annotator,),
    )
    return rows[0] if rows else (0, 0)


def served_by(store: Store, annotator: str, sentence_id: int) -> tuple[str, int | None] | None:
    """The strategy and the study block of the annotator's last visit to a sentence."""
    rows = store.database.rows(
        f"""SELECT v.strategy, v.study_block FROM {_VISITS}
            WHERE v.sentence_id = ? AND a.name = ? AND v.length
            ORDER BY v.event_id DESC LIMIT 1""",
        (sentence_id, annotator),
    )
    return rows[0] if rows else None


def latest_annotator(store: Store) -> str | None:
    name: str | None = store.database.value(
        f"SELECT a.name FROM {_VISITS} ORDER BY v.event_id DESC LIMIT 1"
    )
    return name


def highest(store: Store, column: Literal["model_version", "study_block"]) -> int:
    """Of all visits, finished or under way; 0 if there is none."""
    return int(
        store.database.value(
            f"""SELECT max(number) FROM (
                    SELECT 0 AS number
                    UNION ALL SELECT max({column}) FROM visit
                    UNION ALL SELECT json_extract(json, '$.prediction.{column}') FROM draft)"""
        )
    )


def export_timings(store: Store, path: Path, progress: Progress = no_progress) -> int:
    """Write a row for each visit, and return how many there are."""
    if path.suffix.lower() != ".csv":
        raise UserError(f"Cannot write {path}: the timing log is written as .csv.")
    total = store.database.value("SELECT count(*) FROM visit")
    written = last_id = 0
    with replacing(path) as out:
        writer = csv.writer(out)
        writer.writerow(_COLUMNS)
        while rows := store.database.rows(
            f"""SELECT e.id, {", ".join(_COLUMNS.values())}
                FROM {_VISITS} JOIN sentence s ON s.id = v.sentence_id
                WHERE v.event_id > ? ORDER BY v.event_id LIMIT {_VISITS_A_TURN}""",
            (last_id,),
        ):
            writer.writerows(as_cells(row[1:]) for row in rows)
            written, last_id = written + len(rows), rows[-1][0]
            progress(written / max(total, written))
    return written
