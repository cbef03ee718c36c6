"""Putting other sentences in the place of some, and back again.

The log names words and sentences for good, so one that goes is only marked as removed.
"""

import json
from collections.abc import Sequence
from typing import Any

from annotator_app.errors import ConflictError
from annotator_app.project.outlines import splice
from annotator_app.project.records import Part, Repair
from annotator_app.project.storage.database import Database
from annotator_app.project.storage.integrity import update_checksum

_Sentence = dict[str, Any]
"""Its row, with its words as lists of id, form and `_Annotations`."""
_Annotations = dict[str, list[int | None]]
"""By layer, the imported_tag_id, tag_id and annotator_id, unless there is none of them."""


def record(database: Database, event_id: int, repair: Repair) -> None:
    _log(database, event_id, *put(database, *repair))


def put(
    database: Database, sentence_ids: Sequence[int], parts: Sequence[Part]
) -> tuple[list[_Sentence], list[_Sentence]]:
    """A repair that is not logged. Returns the sentences before and after."""
    old, new = _read(database, sentence_ids[0], len(sentence_ids)), []
    source_id = database.value("SELECT source_id FROM sentence WHERE id = ?", sentence_ids[:1])
    for n, part in enumerate(parts):
        its_id = part.id or (old[n]["id"] if n < len(old) else new_sentence(database, source_id))
        words = []
        for place, (word_id, form) in enumerate(zip(part.word_ids, part.words, strict=True)):
            word_id = word_id or new_word(database, its_id)
            annotations = _annotations(database, word_id)
            for layer, credit in (part.credits[place] if part.credits else {}).items():
                annotations[layer] = [annotations.get(layer, [None])[0], *credit]
            words.append([word_id, form, {n: ids for n, ids in annotations.items() if any(ids)}])
        row = {"id": its_id, "name": part.name, "status": part.status, "conllu": part.conllu}
        new.append(row | {"words": words})
    _replace(database, old, new)
    return old, new


def replay(database: Database, event_id: int, step_id: int, *, undo: bool) -> None:
    for states in database.rows("SELECT old, new FROM repair WHERE event_id = ?", (step_id,)):
        away_from, to = map(json.loads, reversed(states) if undo else states)
        if _read(database, away_from[0]["id"], len(away_from)) != away_from:
            raise ConflictError("somebody else has changed that sentence since")
        _replace(database, away_from, to)
        _log(database, event_id, away_from, to)


def sentences_repaired(database: Database, event_id: int) -> set[int]:
    states = database.rows("SELECT old, new FROM repair WHERE event_id = ?", (event_id,))
    return {sentence["id"] for row in states for state in row for sentence in json.loads(state)}


def _read(database: Database, first_id: int, n_sentences: int) -> list[_Sentence]:
    rows = database.rows(
        """SELECT s.id, s.name, s.status, s.conllu
           FROM live_sentence first JOIN live_sentence s
           ON s.position >= first.position AND s.position < first.position + ?
           WHERE first.id = ? ORDER BY s.position""",
        (n_sentences, first_id),
    )
    query = "SELECT id, form FROM live_word WHERE sentence_id = ? ORDER BY position"

    def words(sentence_id: int) -> list[list[object]]:
        found = database.rows(query, (sentence_id,))
        return [[word_id, form, _annotations(database, word_id)] for word_id, form in found]

    keys = ("id", "name", "status", "conllu", "words")
    return [dict(zip(keys, (*row, words(row[0])), strict=True)) for row in rows]


def _annotations(database: Database, word_id: int) -> _Annotations:
    query = "SELECT layer, imported_tag_id, tag_id, annotator_id FROM annotation WHERE word_id = ?"
    return {layer: ids for layer, *ids in database.rows(query, (word_id,)) if any(ids)}


def new_sentence(database: Database, source_id: int, name: str = "") -> int:
    """Like a new word, it counts as removed until a repair puts it in place."""
    return database.execute(
        """INSERT INTO sentence (source_id, name, position, status, conllu, is_removed)
           VALUES (?, ?, 0, 'pending', '', TRUE)""",
        (source_id, name),
    )


def new_word(database: Database, sentence_id: int, form: str = "") -> int:
    return database.execute(
        "INSERT INTO word (sentence_id, form, position, is_removed) VALUES (?, ?, 0, TRUE)",
        (sentence_id, form),
    )


def _replace(database: Database, old: Sequence[_Sentence], new: Sequence[_Sentence]) -> None:
    start = database.value("SELECT position FROM sentence WHERE id = ?", (old[0]["id"],))
    for sentence in old:
        database.execute("UPDATE sentence SET is_removed = TRUE WHERE id = :id", sentence)
        database.execute(
            "UPDATE word SET is_removed = TRUE WHERE sentence_id = :id AND NOT is_removed", sentence
        )
    _shift(database, start, len(new) - len(old))
    for position, sentence in enumerate(new, start):
        database.execute(
            """UPDATE sentence SET position = :position, name = :name, status = :status,
               conllu = :conllu, is_removed = FALSE WHERE id = :id""",
            sentence | {"position": position},
        )
        words = sentence["words"]
        database.execute_many(
            """UPDATE word SET sentence_id = ?, position = ?, form = ?, is_removed = FALSE
               WHERE id = ?""",
            [(sentence["id"], n, form, its_id) for n, (its_id, form, _) in enumerate(words)],
        )
        database.execute_many("DELETE FROM annotation WHERE word_id = ?", [w[:1] for w in words])
        database.execute_many(
            "INSERT INTO annotation VALUES (?, ?, ?, ?, ?)",
            [(its_id, layer, *ids) for its_id, _, tags in words for layer, ids in tags.items()],
        )
    for sentence in new:
        update_checksum(database, sentence["id"])
    splice(database, range(start, start + len(old)), len(new))


def _log(
    database: Database, event_id: int, old: Sequence[_Sentence], new: Sequence[_Sentence]
) -> None:
    split_off = new[1]["id"] if len(new) > 1 else None
    database.execute(
        "INSERT INTO repair VALUES (?, ?, ?, ?)",
        (event_id, *(json.dumps(state, ensure_ascii=False) for state in (old, new)), split_off),
    )


def _shift(database: Database, start: int, by: int) -> None:
    """By way of free numbers, since SQLite checks row by row that positions are unique."""
    if by:
        beyond = database.value("SELECT coalesce(max(position), 0) + 2 FROM live_sentence")
        move = "UPDATE sentence SET position = position + ? WHERE position >= ? AND NOT is_removed"
        database.execute(move, (beyond, start))
        database.execute(move, (by - beyond, start))
