"""A row for each visit to a sentence, and for each stretch of other work."""

from collections.abc import Iterable, Iterator
from typing import Final

from annotator_app.corpus.formats.tables.spreadsheets import JsonText
from annotator_app.project.log.reader import Entry
from annotator_app.project.store import Store

_SOURCES: Final = {
    "sentence_id": "CASE WHEN v.length THEN s.name ELSE '' END",
    "annotator": ":annotator",
    "action": ":action",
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
    "undone": ":undone",
    "sentence_number": "CASE WHEN v.length THEN max(s.position + 1, 0) ELSE 0 END",
    "event_id": ":uuid",
    "study_block": "v.study_block",
    "first_shown_tags": "coalesce(v.first_shown_tags, v.shown_tags)",
}
_QUERY: Final = f"""SELECT {", ".join(_SOURCES.values())}
                    FROM visit v JOIN sentence s ON s.id = v.sentence_id WHERE v.event_id = :id"""
COLUMNS: Final = tuple(_SOURCES)


def visit_rows(store: Store, entries: Iterable[Entry]) -> Iterator[list[object]]:
    for entry in entries:
        known = ("id", "uuid", "annotator", "action", "undone")
        for row in store.database.rows(_QUERY, {name: getattr(entry, name) for name in known}):
            yield [
                JsonText(value) if column.endswith("_tags") else value
                for column, value in zip(COLUMNS, row, strict=True)
            ]
