"""Finding sentences by what has been done to them."""

from dataclasses import asdict, dataclass
from enum import Enum
from typing import NamedTuple

from annotator_app.project.records import Mark, Status
from annotator_app.project.store import Store

_SET_BY_A_PERSON = (
    "tag_change JOIN annotation USING (word_id, layer) JOIN live_word w ON w.id = word_id"
)


class Attention(Enum):
    """What somebody has asked a second look at."""

    FLAGGED = "s.id IN (SELECT id FROM flag)"
    UNSURE = f"""s.id IN (SELECT sentence_id FROM mark JOIN live_word USING (id)
                          WHERE kind = '{Mark.UNSURE}')"""
    EITHER = f"({FLAGGED} OR {UNSURE})"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """None lets all through."""

    status: Status | None = None
    annotator: str | None = None
    attention: Attention | None = None
    positions: range | None = None
    """Those of a file."""


class Credits(NamedTuple):
    file: str
    annotators: list[str]


def sentence_ids(store: Store, wanted: Filter) -> list[int]:
    """In corpus order."""
    positions = wanted.positions or range(store.end_position())
    conditions = ["s.position >= :start AND s.position < :stop"]
    if wanted.status:
        conditions.append("s.status = :status")
    if wanted.annotator:
        conditions.append(
            f"""s.id IN (SELECT w.sentence_id FROM {_SET_BY_A_PERSON}
                         JOIN annotator a ON a.id = annotator_id WHERE a.name = :annotator)"""
        )
    if wanted.attention:
        conditions.append(wanted.attention.value)
    rows = store.database.rows(
        f"SELECT s.id FROM live_sentence s WHERE {' AND '.join(conditions)} ORDER BY s.position",
        asdict(wanted) | {"start": positions.start, "stop": positions.stop},
    )
    return [sentence_id for (sentence_id,) in rows]


def annotators(store: Store) -> list[str]:
    return [name for (name,) in store.database.rows("SELECT name FROM annotator ORDER BY name")]


def credits_of(store: Store, sentence_id: int) -> Credits:
    rows = store.database.rows(
        """SELECT DISTINCT source.name, a.name FROM sentence s JOIN source ON source.id = source_id
           JOIN live_word w ON w.sentence_id = s.id LEFT JOIN annotation ON word_id = w.id
           LEFT JOIN annotator a ON a.id = annotator_id WHERE s.id = ? ORDER BY 2""",
        (sentence_id,),
    )
    return Credits(rows[0][0], [name for _, name in rows if name])


def marked_words(store: Store, mark: Mark) -> list[tuple[int, int]]:
    """The id of each one's sentence, and its place there."""
    return store.database.rows(
        """SELECT sentence_id, position FROM mark JOIN live_word USING (id) WHERE kind = ?""",
        (mark,),
    )


def status_before_exclusion(store: Store, sentence_id: int) -> Status:
    before = store.database.value(
        """SELECT old_status FROM status_change WHERE sentence_id = :id AND new_status = :excluded
           AND old_status != :excluded ORDER BY event_id DESC LIMIT 1""",
        {"id": sentence_id, "excluded": Status.EXCLUDED},
    )
    return Status(before or Status.PENDING)
