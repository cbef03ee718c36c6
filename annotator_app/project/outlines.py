"""The corpus in the packed form that the model needs, so that a large project opens at once.

An import stores an outline of each run of sentences, as they were imported. What has changed
since is found through the log. An outline is only a cache: without one, or with a damaged one,
its sentences are read from the tables.
"""

import json
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import count
from typing import Any, Final, NamedTuple, Self

from annotator_app.errors import Progress
from annotator_app.project.records import Status
from annotator_app.project.store import IN_TURN, Store

SENTENCES_IN_AN_OUTLINE: Final = 20_000
STATUSES: Final = (Status.PENDING, Status.CONFIRMED, Status.SKIPPED)
"""By their number in an outline."""
NUMBER: Final = "<i"
_EVENTS_A_TURN: Final = 500


class Outline(NamedTuple):
    """A run of sentences. Bytes are packed NUMBERs: three by sentence, then three by word."""

    spellings: Sequence[str]
    ids: bytes
    statuses: bytes
    lengths: bytes
    words: bytes
    """Indices into `spellings`."""
    imported_tag_ids: bytes
    """0 stands for none."""
    tag_ids: bytes

    @classmethod
    def of(
        cls,
        sentences: Sequence[tuple[int, str, int]],
        forms: Iterable[str],
        imported_tag_ids: Sequence[int],
        tag_ids: Sequence[int],
    ) -> Self:
        """From each sentence's id, status and length, and three columns by word."""
        spellings: defaultdict[str, int] = defaultdict(count().__next__)
        words = list(map(spellings.__getitem__, forms))
        ids, statuses, lengths = zip(*sentences, strict=True)
        columns = (
            ids,
            list(map(STATUSES.index, statuses)),
            lengths,
            words,
            imported_tag_ids,
            tag_ids,
        )
        return cls(list(spellings), *(struct.pack(f"<{len(c)}i", *c) for c in columns))


def save_outline(store: Store, positions: range, outline: Outline) -> None:
    spellings = json.dumps(outline.spellings, ensure_ascii=False).encode()
    blobs = spellings, *outline[1:]
    store.database.execute(
        "INSERT INTO outline VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (positions.start, positions.stop, _checksum(blobs), *blobs),
    )


def outlines(store: Store, progress: Progress) -> Iterator[Outline]:
    """Of every sentence, in corpus order. Their tags and statuses may be out of date."""
    end = store.end_position()
    stored = store.database.rows(
        "SELECT start, stop FROM outline WHERE stop <= ? ORDER BY 1", (end,)
    )
    reached = 0
    for start, stop in stored:
        progress(start / end)
        if outline := _stored(store, start):
            yield from _from_tables(store, range(reached, start), progress)
            yield outline
            reached = stop
    yield from _from_tables(store, range(reached, end), progress)


def changed_tags(store: Store) -> list[tuple[int, int, int]]:
    """For each word that the log names: its sentence's id, its place there, and its tag's id."""
    return _by_event(
        store,
        "w.sentence_id, w.position, coalesce(w.tag_id, 0)",
        "tag_change JOIN word w ON w.id = word_id",
    )


def changed_statuses(store: Store) -> list[tuple[int, int]]:
    """For each sentence that the log names: its id, and the number of its status."""
    rows = _by_event(store, "s.id, s.status", "status_change JOIN sentence s ON s.id = sentence_id")
    return [(sentence_id, STATUSES.index(status)) for sentence_id, status in rows]


def _by_event(store: Store, columns: str, tables: str) -> list[Any]:
    last = store.database.value("SELECT coalesce(max(id), 0) FROM event")
    query = f"SELECT {columns} FROM {tables} WHERE event_id >= ? AND event_id < ?"
    turns = ((first, first + _EVENTS_A_TURN) for first in range(0, last + 1, _EVENTS_A_TURN))
    return [row for turn in turns for row in store.database.rows(query, turn)]


def _checksum(blobs: Iterable[bytes]) -> int:
    return reduce(lambda so_far, blob: zlib.crc32(blob, so_far), blobs, 0)


def _stored(store: Store, start: int) -> Outline | None:
    ((_, _, checksum, *blobs),) = store.database.rows(
        "SELECT * FROM outline WHERE start = ?", (start,)
    )
    if not all(isinstance(blob, bytes) for blob in blobs) or _checksum(blobs) != checksum:
        return None
    return Outline(json.loads(blobs[0]), *blobs[1:])


def _from_tables(store: Store, positions: range, progress: Progress) -> Iterator[Outline]:
    end = store.end_position()
    for turn in store.turns(positions=positions):
        progress(turn[0] / end)
        sentences = store.database.rows(
            f"""SELECT id, status, (SELECT count(*) FROM word WHERE sentence_id = s.id)
                FROM sentence s WHERE {IN_TURN} ORDER BY position""",
            turn,
        )
        words = store.database.rows(
            f"""SELECT form, coalesce(imported_tag_id, 0), coalesce(tag_id, 0)
                FROM sentence s JOIN word w ON w.sentence_id = s.id
                WHERE {IN_TURN} ORDER BY s.position, w.position""",
            turn,
        )
        yield Outline.of(sentences, *zip(*words, strict=True))
