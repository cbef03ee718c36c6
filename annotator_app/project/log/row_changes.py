"""Logged changes to whole rows: of the tagset, the lexicon, flags and marks."""

import json
from collections.abc import Iterable
from typing import Any, Final

from annotator_app.errors import ConflictError
from annotator_app.project.records import RowChange, Table
from annotator_app.project.storage.database import Database

_Row = dict[str, Any] | None

_COLUMNS: Final = {
    Table.TAG: ("name", "description", "example", "key", "merged_into"),
    Table.LEXICON: ("name", "entries"),
    Table.FLAG: ("note",),
    Table.MARK: ("kind",),
}


def merging(database: Database, tag_id: int, into: int) -> list[RowChange]:
    """Its words keep its id, which from now on stands for the other tag."""
    alike = database.rows("SELECT id, name FROM tag WHERE ? IN (id, merged_into)", (tag_id,))
    return [
        RowChange(Table.TAG, its_id, {"name": f"{name} {its_id}", "merged_into": into})
        for its_id, name in alike
    ]


def next_tag_id(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(id), 0) + 1 FROM tag"))


def is_tag_used(database: Database, tag_id: int) -> bool:
    """By a word, or by one of the versions of a disputed word."""
    return bool(
        database.value(
            """WITH alike AS (SELECT id FROM tag WHERE ? IN (id, merged_into))
               SELECT 1 FROM word
               WHERE position >= 0 AND (tag_id IN alike OR imported_tag_id IN alike) UNION ALL
               SELECT 1 FROM claim JOIN word ON id = row_id
               WHERE subject = 'word' AND tag_id ISNULL AND json_extract(value, '$[0]') IN alike
               LIMIT 1""",
            (tag_id,),
        )
    )


def record(database: Database, event_id: int, changes: Iterable[RowChange]) -> None:
    for table, row_id, values in changes:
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
    columns = _COLUMNS[table]
    rows = database.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE id = ?", (row_id,))
    row = dict(zip(columns, rows[0], strict=True)) if rows else None
    return None if row and row.get("merged_into") == row_id else row


def _write(
    database: Database, event_id: int, table: Table, row_id: int, old: _Row, new: _Row
) -> None:
    if new is not None:
        _put(database, table, row_id, new)
    elif table is Table.TAG:
        retire_tag(database, row_id)
    else:
        database.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))
    database.execute(
        "INSERT INTO row_change (event_id, subject, row_id, old, new) VALUES (?, ?, ?, ?, ?)",
        (event_id, table, row_id, *(json.dumps(row, ensure_ascii=False) for row in (old, new))),
    )


def _put(database: Database, table: Table, row_id: int, row: dict[str, Any]) -> None:
    namesake = "SELECT 1 FROM tag WHERE name = ? AND id != ?"
    if table is Table.TAG and database.value(namesake, (row["name"], row_id)):
        raise ConflictError(f"the tagset already has {row['name']}")
    columns = _COLUMNS[table]
    database.execute(
        f"""INSERT INTO {table} (id, {", ".join(columns)}) VALUES (?{", ?" * len(columns)})
            ON CONFLICT (id) DO UPDATE
            SET {", ".join(f"{name} = excluded.{name}" for name in columns)}""",
        (row_id, *(row[name] for name in columns)),
    )


def retire_tag(database: Database, tag_id: int) -> None:
    """The log may name it, so its row stays, under a name that no tag can have."""
    if is_tag_used(database, tag_id):
        raise ConflictError("some words have that tag")
    database.execute(
        "UPDATE tag SET name = name || ' ' || id, merged_into = id WHERE id = ?", (tag_id,)
    )
