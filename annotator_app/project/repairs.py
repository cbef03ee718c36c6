"""Putting other sentences in the place of some, and back again.

The log names words and sentences for good, so one that goes is only *retired*: its position
becomes negative.
"""

import json
from collections.abc import Sequence
from typing import Any

from annotator_app.errors import ConflictError
from annotator_app.project.database import Database
from annotator_app.project.outlines import splice
from annotator_app.project.records import Repair

_Sentence = dict[str, Any]
"""Its row, with its words as lists of id, form, imported_tag_id, tag_id and annotator_id."""


def record(database: Database, event_id: int, repair: Repair) -> None:
    old = _read(database, repair.sentence_ids[0], len(repair.sentence_ids))
    words = {word[0]: word for sentence in old for word in sentence["words"]}
    new = []
    for n, part in enumerate(repair.parts):
        sentence_id = old[n]["id"] if n < len(old) else _new_sentence(database, old[0]["id"])
        its_words = [
            [word_id, form, *words[word_id][2:]]
            if word_id
            else [_new_word(database, sentence_id), form, None, None, None]
            for word_id, form in zip(part.word_ids, part.words, strict=True)
        ]
        row = {"id": sentence_id, "name": part.name, "status": part.status, "conllu": part.conllu}
        new.append(row | {"words": its_words})
    _replace(database, event_id, old, new)


def replay(database: Database, event_id: int, step_id: int, *, undo: bool) -> None:
    for states in database.rows("SELECT old, new FROM repair WHERE event_id = ?", (step_id,)):
        away_from, to = map(json.loads, reversed(states) if undo else states)
        if _read(database, away_from[0]["id"], len(away_from)) != away_from:
            raise ConflictError("somebody else has changed that sentence since")
        _replace(database, event_id, away_from, to)


def _read(database: Database, first_id: int, n_sentences: int) -> list[_Sentence]:
    rows = database.rows(
        """SELECT s.id, s.name, s.status, s.conllu FROM sentence first JOIN sentence s
           ON s.position >= first.position AND s.position < first.position + ?
           WHERE first.id = ? AND first.position >= 0 ORDER BY s.position""",
        (n_sentences, first_id),
    )
    words = """SELECT id, form, imported_tag_id, tag_id, annotator_id FROM word
               WHERE sentence_id = ? AND position >= 0 ORDER BY position"""
    return [
        dict(zip(("id", "name", "status", "conllu"), row, strict=True))
        | {"words": list(map(list, database.rows(words, row[:1])))}
        for row in rows
    ]


def _new_sentence(database: Database, sibling_id: int) -> int:
    return database.execute(
        """INSERT INTO sentence (source_id, position, name, status, conllu)
           SELECT source_id, -(SELECT max(id) + 1 FROM sentence), '', '', ''
           FROM sentence WHERE id = ?""",
        (sibling_id,),
    )


def _new_word(database: Database, sentence_id: int) -> int:
    return database.execute(
        "INSERT INTO word (sentence_id, position, form) VALUES (?, -1, '')", (sentence_id,)
    )


def _replace(
    database: Database, event_id: int, old: Sequence[_Sentence], new: Sequence[_Sentence]
) -> None:
    start = database.value("SELECT position FROM sentence WHERE id = ?", (old[0]["id"],))
    for sentence in old:
        database.execute("UPDATE sentence SET position = -id WHERE id = :id", sentence)
        database.execute("UPDATE word SET position = -1 WHERE sentence_id = :id", sentence)
    _shift(database, start, len(new) - len(old))
    for position, sentence in enumerate(new, start):
        database.execute(
            """UPDATE sentence SET position = :position, name = :name, status = :status,
               conllu = :conllu WHERE id = :id""",
            sentence | {"position": position},
        )
        database.execute_many(
            """UPDATE word SET sentence_id = ?, position = ?, form = ?, imported_tag_id = ?,
               tag_id = ?, annotator_id = ? WHERE id = ?""",
            [
                (sentence["id"], n, *rest, its_id)
                for n, (its_id, *rest) in enumerate(sentence["words"])
            ],
        )
    split_off = new[1]["id"] if len(new) > 1 else None
    splice(database, range(start, start + len(old)), len(new))
    database.execute(
        "INSERT INTO repair VALUES (?, ?, ?, ?)",
        (event_id, *(json.dumps(state, ensure_ascii=False) for state in (old, new)), split_off),
    )


def _shift(database: Database, start: int, by: int) -> None:
    """By way of free numbers, since SQLite checks row by row that positions are unique."""
    if by:
        beyond = database.value(
            "SELECT max(position, 0) + 2 FROM sentence ORDER BY position DESC LIMIT 1"
        )
        move = "UPDATE sentence SET position = position + ? WHERE position >= ?"
        database.execute(move, (beyond, start))
        database.execute(move, (by - beyond, start))
