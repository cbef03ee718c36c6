"""Logged changes to the tagset, the lexicon, flags and marks. Each is of one whole row."""

import json
from collections.abc import Iterable
from typing import Any, Final

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.lexicon import Lexicon
from annotator_app.corpus.tags.tagset import Tag
from annotator_app.errors import ConflictError
from annotator_app.project.records import Mark, RowChange, Table
from annotator_app.project.storage.database import Database
from annotator_app.project.store import Store

_Row = dict[str, Any] | None

_THE_LEXICON: Final = 1
_COLUMNS: Final = {
    Table.TAG: ("name", "description", "example", "key", "merged_into"),
    Table.LEXICON: ("name", "entries"),
    Table.FLAG: ("note",),
    Table.MARK: ("kind",),
}


def set_flag(sentence_id: int, note: str | None) -> RowChange:
    """None takes it away, here and below."""
    return RowChange(Table.FLAG, sentence_id, None if note is None else {"note": note})


def set_mark(word_id: int, mark: Mark | None) -> RowChange:
    return RowChange(Table.MARK, word_id, None if mark is None else {"kind": mark})


def set_tag(tag_id: int, layer: Layer, tag: Tag | None) -> RowChange:
    """The id may be the store's `next_tag_id`, or that of a tag which was merged or removed."""
    return RowChange(Table.TAG, tag_id, tag and tag._asdict() | {"merged_into": None}, layer)


def set_lexicon(store: Store, lexicon: Lexicon | None) -> RowChange:
    """Its analyses are in the project's layers. Any new lemmas and the like are added at once."""
    if lexicon is None:
        return RowChange(Table.LEXICON, _THE_LEXICON, None)
    ids_of = []
    for n, layer in enumerate(store.layers()):
        if not layer.has_tagset:
            values = (each[n] for analyses in lexicon.analyses.values() for each in analyses)
            store.add_tags(layer, map(Tag, filter(None, dict.fromkeys(values))))
        ids_of.append(store.tag_ids(layer))
    entries = {
        word: [
            [id_of[tag] for id_of, tag in zip(ids_of, each, strict=True) if tag]
            for each in analyses
        ]
        for word, analyses in lexicon.analyses.items()
    }
    row = {"name": lexicon.name, "entries": json.dumps(entries, ensure_ascii=False)}
    return RowChange(Table.LEXICON, _THE_LEXICON, row)


def merge_tag(store: Store, tag_id: int, into: int) -> list[RowChange]:
    """Its words keep its id, which from now on stands for the other tag."""
    query = f"SELECT id, {', '.join(_COLUMNS[Table.TAG])} FROM tag WHERE ? IN (id, merged_into)"
    return [
        RowChange(Table.TAG, row.pop("id"), row | {"merged_into": into})
        for row in store.database.records(query, (tag_id,))
    ]


def is_tag_used(database: Database, tag_id: int) -> bool:
    """By a word, or by one of the versions of a disputed word."""
    return bool(
        database.value(
            """WITH alike AS (SELECT id FROM tag WHERE ? IN (id, merged_into))
               SELECT 1 FROM annotation CROSS JOIN live_word ON id = word_id
               WHERE tag_id IN alike OR imported_tag_id IN alike UNION ALL
               SELECT 1 FROM claim JOIN layer ON name = subject
               LEFT JOIN annotation a ON a.word_id = row_id AND a.layer = subject
               WHERE tag_id ISNULL AND json_extract(value, '$[0]') IN alike
               LIMIT 1""",
            (tag_id,),
        )
    )


def record(database: Database, event_id: int, changes: Iterable[RowChange]) -> None:
    for table, row_id, values, layer in changes:
        if layer:  # It counts as removed until it is put in place.
            database.execute(
                """INSERT OR IGNORE INTO tag (id, layer, name, description, is_removed)
                   VALUES (?, ?, '', '', TRUE)""",
                (row_id, layer),
            )
        old = _read(database, table, row_id)
        new = None if values is None else {**(old or {}), **values}
        _write(database, event_id, table, row_id, old, new)


def replay(database: Database, event_id: int, step_id: int, *, undo: bool) -> None:
    logged = database.rows(
        f"""SELECT subject, row_id, old, new FROM row_change WHERE event_id = ?
            ORDER BY id {"DESC" if undo else "ASC"}""",
        (step_id,),
    )
    for subject, row_id, *states in logged:
        away_from, to = map(json.loads, reversed(states) if undo else states)
        if _read(database, Table(subject), row_id) != away_from:
            raise ConflictError(f"somebody else has changed the {subject} since")
        _write(database, event_id, Table(subject), row_id, away_from, to)


def _read(database: Database, table: Table, row_id: int) -> _Row:
    query = f"SELECT {', '.join(_COLUMNS[table])} FROM {table} WHERE id = ?"
    rows = database.records(query + " AND NOT is_removed" * (table is Table.TAG), (row_id,))
    return rows[0] if rows else None


def _write(
    database: Database, event_id: int, table: Table, row_id: int, old: _Row, new: _Row
) -> None:
    if new is not None:
        _put(database, table, row_id, new)
    elif table is Table.TAG:
        remove_tag(database, row_id)
    else:
        database.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))
    database.execute(
        "INSERT INTO row_change (event_id, subject, row_id, old, new) VALUES (?, ?, ?, ?, ?)",
        (event_id, table, row_id, *(json.dumps(row, ensure_ascii=False) for row in (old, new))),
    )


def _put(database: Database, table: Table, row_id: int, row: dict[str, Any]) -> None:
    row = {name: row[name] for name in _COLUMNS[table]}
    if table is Table.TAG:
        namesake = """SELECT 1 FROM live_tag WHERE name = ?1 AND id != ?2
                      AND layer = (SELECT layer FROM tag WHERE id = ?2)"""
        if not row["merged_into"] and database.value(namesake, (row["name"], row_id)):
            raise ConflictError(f"the tagset already has {row['name']}")
        row["is_removed"] = False
    columns = list(row)
    database.execute(
        f"""INSERT INTO {table} (id, {", ".join(columns)}) VALUES (?{", ?" * len(columns)})
            ON CONFLICT (id) DO UPDATE
            SET {", ".join(f"{name} = excluded.{name}" for name in columns)}""",
        (row_id, *(row[name] for name in columns)),
    )


def remove_tag(database: Database, tag_id: int) -> None:
    """The log may name it, so its row stays."""
    if is_tag_used(database, tag_id):
        raise ConflictError("some words have that tag")
    database.execute("UPDATE tag SET is_removed = TRUE, merged_into = NULL WHERE id = ?", (tag_id,))
