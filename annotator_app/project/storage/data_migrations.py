"""The steps of a migration that need more than SQL. Like the others, a released one is frozen."""

import json
import re
from contextlib import suppress
from sqlite3 import Connection
from typing import Any
from unicodedata import normalize


def unite_spellings_of_names(connection: Connection) -> None:
    """Names that differ only in how Unicode writes them, or in spaces at their ends, are one."""
    kept: dict[str, int] = {}
    for its_id, old in connection.execute("SELECT id, name FROM annotator ORDER BY id").fetchall():
        if (first := kept.setdefault(normalize("NFC", old).strip() or old, its_id)) != its_id:
            _move_work(connection, its_id, first)
    connection.executemany("UPDATE annotator SET name = ? WHERE id = ?", kept.items())
    for (old,) in connection.execute("SELECT DISTINCT author FROM claim").fetchall():
        if (name := normalize("NFC", old).strip() or old) != old:
            connection.execute("UPDATE claim SET author = ? WHERE author = ?", (name, old))
    for (old,) in connection.execute(
        "SELECT json FROM setting WHERE name = 'handed_to'"
    ).fetchall():
        name = json.dumps(normalize("NFC", json.loads(old)).strip())
        connection.execute("UPDATE setting SET json = ? WHERE name = 'handed_to'", (name,))


def _move_work(connection: Connection, old: int, new: int) -> None:
    """Of two open sentences the second name's is kept. Any tags set in the other are logged."""
    for table, column in (
        *((table, "annotator_id") for table in ("event", "word", "share", "undo_stack", "draft")),
        ("tag_change", "old_annotator_id"),
        ("tag_change", "new_annotator_id"),
    ):
        connection.execute(
            f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?", (new, old)
        )
    connection.execute(
        """UPDATE claim SET value = json_set(value, '$[1]', ?)
           WHERE subject = 'word' AND json_extract(value, '$[1]') = ?""",
        (new, old),
    )
    for event_id, *texts in connection.execute("SELECT event_id, old, new FROM repair").fetchall():
        states = list(map(json.loads, texts))
        for word in (word for state in states for sentence in state for word in sentence["words"]):
            word[4] = new if word[4] == old else word[4]
        query = "UPDATE repair SET old = ?, new = ? WHERE event_id = ?"
        connection.execute(query, (*map(json.dumps, states), event_id))
    connection.execute("DELETE FROM annotator WHERE id = ?", (old,))


def restore_names_of_tags(connection: Connection) -> None:
    """Before format 6, a tag that was merged or removed had its id put after its name."""

    def plain(name: str, tag_id: int) -> str:
        return re.sub(f"( {tag_id})+$", "", name)

    gone = connection.execute("SELECT id, name FROM tag WHERE merged_into OR is_removed").fetchall()
    query = "UPDATE tag SET name = ? WHERE id = ?"
    connection.executemany(query, [(plain(name, tag_id), tag_id) for tag_id, name in gone])
    for column in ("old", "new"):
        for its_id, tag_id, text in connection.execute(
            f"""SELECT id, row_id, {column} FROM row_change
                WHERE subject = 'tag' AND json_extract({column}, '$.merged_into')"""
        ).fetchall():
            row = json.loads(text)
            text = json.dumps(row | {"name": plain(row["name"], tag_id)}, ensure_ascii=False)
            connection.execute(f"UPDATE row_change SET {column} = ? WHERE id = ?", (text, its_id))


def key_json_by_layer(connection: Connection) -> None:
    """Before format 7, tags were of the project's one layer. Damage is left to be found later."""
    (layer,) = connection.execute("SELECT max(name) FROM layer").fetchone()
    columns = ("model_tags", "proposed_tags", "first_shown_tags", "shown_tags", "final_tags")
    keyed = ", ".join(f"{name} = :start || {name} || '}}'" for name in columns)
    connection.execute(
        f"UPDATE visit SET {keyed}, layer_corrections = :start || corrections || '}}'",
        {"start": f'{{"{layer}": '},
    )
    connection.executemany(
        "UPDATE visit SET layer_expected_errors = ? WHERE event_id = ?",
        [
            (json.dumps({layer: errors}), event_id)
            for event_id, errors in connection.execute(
                """SELECT event_id, model_expected_errors FROM visit
                   WHERE typeof(model_expected_errors) = 'real'"""
            )
        ],
    )
    for table, column, convert in (
        ("repair", "old", _sentences_by_layer),
        ("repair", "new", _sentences_by_layer),
        ("draft", "json", _draft_by_layer),
        ("gold", "sentences", _gold_by_layer),
    ):
        query = f"SELECT rowid, CAST({column} AS BLOB) FROM {table}"
        for row_id, data in connection.execute(query).fetchall():
            with suppress(ValueError, TypeError, KeyError, AttributeError):
                text = json.dumps(convert(json.loads(data), layer), ensure_ascii=False)
                query = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
                connection.execute(query, (text, row_id))


def _sentences_by_layer(sentences: Any, layer: str) -> Any:
    for sentence in sentences:
        sentence["words"] = [
            [word_id, form, {layer: ids} if any(ids) else {}]
            for word_id, form, *ids in sentence["words"]
        ]
    return sentences


def _gold_by_layer(gold: Any, layer: str) -> Any:
    gold["layers"] = {layer: gold.pop("tags")}
    return gold


def _draft_by_layer(draft: Any, layer: str) -> Any:
    proposal, prediction = draft["proposal"], draft["prediction"]
    draft.setdefault("first_shown_tags", draft["shown_tags"])
    proposal["layers"] = proposal.pop("tags")
    prediction["layer_expected_errors"] = prediction.pop("model_expected_errors", None)
    for holder, names in (
        (draft, ("first_shown_tags", "shown_tags")),
        (proposal, ("layers", "confidence", "doubtful")),
        (prediction, ("model_tags", "layer_expected_errors")),
    ):
        holder |= {name: {layer: holder[name]} for name in names if holder.get(name) is not None}
    proposal["alternatives"] = [
        [[[tag], chance] for tag, chance in word] for word in proposal["alternatives"]
    ]
    return draft | {"layer": layer, "accepted": [[word, layer] for word in draft["accepted"]]}
