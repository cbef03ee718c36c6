"""Reading the log of visits: for the cost model, and for people."""

from operator import itemgetter
from typing import Final, Literal

from annotator_app.project.log.drafts import read_drafts
from annotator_app.project.log.timeline import Timeline
from annotator_app.project.store import Store

RECENT_TIMINGS: Final = 320
"""As many as a fit of the cost model looks at."""
_VISITS: Final = """visit v JOIN event e ON e.id = v.event_id
                    JOIN annotator a ON a.id = e.annotator_id"""


def ordinary_timings(store: Store, annotator: str, limit: int) -> list[tuple[int, int, float]]:
    """(length, corrections, seconds) of the latest visits that show what a sentence costs.

    Those are uninterrupted first readings that ended in a confirm that stands. Oldest first,
    whichever was merged first.
    """
    rows = store.database.rows(
        f"""SELECT e.at, e.ordered_at, v.length, v.corrections, v.active_seconds FROM {_VISITS}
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
    timeline = Timeline()
    placed = [(timeline.place(annotator, *row[:2]), row[2:]) for row in reversed(rows)]
    return [timing for _, timing in sorted(placed, key=itemgetter(0))]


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
    """By the clock, since the log has merged work in the order in which it arrived."""
    name: str | None = store.database.value(
        f"SELECT a.name FROM {_VISITS} ORDER BY julianday(e.at) DESC, e.id DESC LIMIT 1"
    )
    return name


def only_looks_on(store: Store, annotator: str) -> bool:
    """Whether others have confirmed sentences or hold shares, and this one has done neither."""
    rows = store.database.rows(
        """SELECT name FROM annotator WHERE id IN (SELECT annotator_id FROM share)
           OR id IN (SELECT DISTINCT annotator_id FROM event WHERE kind = 'confirm')"""
    )
    return bool(rows) and (annotator,) not in rows


def highest(store: Store, column: Literal["model_version", "study_block"]) -> int:
    """Of all visits, finished or under way; 0 if there is none."""
    drafts = filter(None, read_drafts(store.database).values())
    logged: int | None = store.database.value(f"SELECT max({column}) FROM visit")
    return max([logged or 0, *(getattr(draft.prediction, column) or 0 for draft in drafts)])
