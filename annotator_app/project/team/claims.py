"""What people hold of each word, sentence and tag, in a form that two files can be joined by.

Each thing that can change has a set of *claims*: one, unless people worked on it apart. A claim is
named by the event that made it. A file that knows that event and lacks the claim has gone beyond
it, and so a join drops it. This is a multi-value register, whose join is idempotent, commutative
and associative, and needs no clock.

A merge stores the claims. Those made since are read from the log.
"""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any, Final, NamedTuple

from annotator_app.project.database import Database
from annotator_app.project.records import Action, Subject
from annotator_app.project.team import texts

Key = tuple[Subject, int]
"""With the id of a row."""

LAST_MERGE: Final = "(SELECT coalesce(max(id), 0) FROM event WHERE kind = 'merge')"
_AMONG: Final = "IN (SELECT value FROM json_each(?))"
_PRESENT_VALUE: Final = {
    Subject.WORD: "SELECT id, json_array(tag_id, annotator_id) FROM word",
    Subject.STATUS: "SELECT id, json_quote(status) FROM sentence",
    Subject.FLAG: "SELECT id, json_quote(note) FROM flag",
    Subject.MARK: "SELECT id, json_quote(kind) FROM mark",
    Subject.TAG: """SELECT id, CASE
        WHEN merged_into = id THEN 'null'
        WHEN merged_into THEN json_object('merged_into', merged_into)
        ELSE json_object('name', name, 'description', description, 'example', example, 'key', key)
        END FROM tag""",
}


class Claim(NamedTuple):
    event: str
    """Its UUID."""
    author: str
    value: Any
    """As JSON would hold it. That of a TEXT has the ids that it `covers`, and their `sentences`."""
    is_disputed: bool = False


Claims = dict[Key, tuple[Claim, ...]]


class _AsItIsNow(NamedTuple):
    """Stands for a value until the log has been read to its end."""

    covers: frozenset[int]


def joined(
    ours: Claims, we_know: Container[str], theirs: Claims, they_know: Container[str]
) -> Claims:
    """Each side comes with the events that it knows."""
    result = {}
    for key in ours.keys() | theirs.keys():
        shared = {claim.event for claim in theirs.get(key, ())}
        kept = [c for c in ours.get(key, ()) if c.event in shared or c.event not in they_know]
        new = [c for c in theirs.get(key, ()) if c.event not in we_know]
        result[key] = tuple(sorted(kept + new, key=lambda claim: (claim.author, claim.event)))
    return result


def stored(database: Database, condition: str = "1", parameters: Iterable[object] = ()) -> Claims:
    """As the last merge left them."""
    claims: Claims = {}
    for subject, row_id, event, author, value, is_disputed in database.rows(
        f"""SELECT subject, row_id, event, author, value, is_disputed FROM claim
            WHERE {condition} ORDER BY author, event""",
        tuple(parameters),
    ):
        key = Subject(subject), row_id
        claim = Claim(event, author, json.loads(value), bool(is_disputed))
        claims[key] = (*claims.get(key, ()), claim)
    return claims


def stored_for(database: Database, subject: Subject, row_ids: Iterable[int]) -> Claims:
    return stored(database, f"subject = ? AND row_id {_AMONG}", (subject, json.dumps([*row_ids])))


def save(database: Database, claims: Claims) -> None:
    database.execute("DELETE FROM claim")
    database.execute_many(
        "INSERT INTO claim VALUES (?, ?, ?, ?, ?, ?)",
        (
            (*key, claim.event, claim.author, json.dumps(claim.value), claim.is_disputed)
            for key, its_claims in claims.items()
            for claim in its_claims
        ),
    )


def standing(database: Database) -> Claims:
    """The stored claims, as the work since has changed them."""
    claims, touched = stored(database), touches(database)
    beneath: defaultdict[Key, list[tuple[int, tuple[Claim, ...]]]] = defaultdict(list)
    covered_by: dict[int, set[Key]] = {}
    for event_id, step, uuid, kind, author in database.rows(
        f"""SELECT e.id, coalesce(target_id, e.id), uuid, kind, name FROM event e
            JOIN annotator a ON a.id = annotator_id WHERE e.id > {LAST_MERGE} ORDER BY e.id"""
    ):
        keys = touched[event_id] | touched[step] if kind == Action.REDO else set(touched[event_id])
        if kind == Action.UNDO:
            for key in covered_by.pop(step, ()):
                if beneath[key][-1][0] == step:
                    # Other files may have seen them go, so they come back as new claims.
                    claims[key] = tuple(c._replace(event=uuid) for c in beneath[key].pop()[1])
                    keys.discard(key)
        covers = _passage((row_id for subject, row_id in keys if subject is Subject.TEXT), claims)
        keys |= {(Subject.TEXT, sentence_id) for sentence_id in covers}
        made = (Claim(uuid, author, _AsItIsNow(covers)),)
        for key in keys:
            beneath[key].append((step, claims.get(key, ())))
            claims[key] = made
        if kind != Action.UNDO:
            covered_by[step] = keys
    return _with_values(database, claims)


def touches(database: Database) -> Mapping[int, set[Key]]:
    """By id, what each event since the last merge has had its say on.

    A confirm vouches for every tag of its sentence, and for how that is divided into words.
    """
    touched: defaultdict[int, set[Key]] = defaultdict(set)
    for event_id, subject, row_id in database.rows(
        f"""SELECT * FROM (
                SELECT event_id, 'word', word_id FROM tag_change UNION ALL
                SELECT event_id, 'status', sentence_id FROM status_change UNION ALL
                SELECT event_id, subject, row_id FROM row_change WHERE subject != 'lexicon'
                UNION ALL SELECT event_id, subject, row_id FROM decision)
            WHERE event_id > {LAST_MERGE}"""
    ):
        touched[event_id].add((Subject(subject), row_id))
    for event_id, key in _confirmed_and_repaired(database):
        touched[event_id].add(key)
    return touched


def present_values(database: Database, subject: Subject, row_ids: Iterable[int]) -> dict[int, Any]:
    query = f"{_PRESENT_VALUE[subject]} WHERE id {_AMONG}"
    return {n: json.loads(value) for n, value in database.rows(query, (json.dumps([*row_ids]),))}


def _confirmed_and_repaired(database: Database) -> Iterator[tuple[int, Key]]:
    """Backwards, so as to know which words a sentence had when it was confirmed."""
    words_then: dict[int, list[int]] = {}
    for event_id, kind, confirmed, words_now, *states in database.rows(
        f"""SELECT event_id, kind, c.sentence_id, (
                    SELECT json_group_array(id) FROM word
                    WHERE sentence_id = c.sentence_id AND position >= 0), '[]', '[]'
            FROM status_change c JOIN event e ON e.id = event_id
            WHERE event_id > {LAST_MERGE} AND kind = 'confirm'
            UNION ALL SELECT event_id, kind, NULL, NULL, old, new
            FROM repair JOIN event e ON e.id = event_id
            WHERE event_id > {LAST_MERGE} ORDER BY 1 DESC"""
    ):
        if confirmed:
            yield event_id, (Subject.TEXT, confirmed)
            for word_id in words_then.get(confirmed) or json.loads(words_now):
                yield event_id, (Subject.WORD, word_id)
        old, new = ({s["id"]: s for s in json.loads(state)} for state in states)
        words_then |= {n: [word[0] for word in s["words"]] for n, s in old.items()}
        for sentence_id in old.keys() | new.keys():
            yield event_id, (Subject.TEXT, sentence_id)
        for sentence_id, sentence in new.items():
            if sentence["status"] != old.get(sentence_id, {}).get("status"):
                yield event_id, (Subject.STATUS, sentence_id)
        if kind == Action.ADJUDICATE:
            for word_id in _tagged(new.values()) - _tagged(old.values()):
                yield event_id, (Subject.WORD, word_id)


def _tagged(sentences: Iterable[dict[str, Any]]) -> set[int]:
    return {word_id for s in sentences for word_id, _, _, tag_id, _ in s["words"] if tag_id}


def _passage(sentence_ids: Iterable[int], claims: Claims) -> frozenset[int]:
    """With all that have ever been joined to them or split from them."""
    passage, waiting = set(), list(sentence_ids)
    while waiting:
        if (sentence_id := waiting.pop()) not in passage:
            passage.add(sentence_id)
            for _, _, value, _ in claims.get((Subject.TEXT, sentence_id), ()):
                waiting += value.covers if isinstance(value, _AsItIsNow) else value["covers"]
    return frozenset(passage)


def _with_values(database: Database, claims: Claims) -> Claims:
    waiting: defaultdict[Subject, list[int]] = defaultdict(list)
    for (subject, row_id), its_claims in claims.items():
        if its_claims and isinstance(its_claims[0].value, _AsItIsNow):
            waiting[subject].append(row_id)
    repaired = texts.before_repair(database).keys()
    for row_id in waiting.pop(Subject.TEXT, ()):
        (claim,) = claims[Subject.TEXT, row_id]
        covers = sorted(claim.value.covers)
        sentences = None if repaired.isdisjoint(covers) else texts.present(database, covers)
        claims[Subject.TEXT, row_id] = (
            claim._replace(value={"covers": covers, "sentences": sentences}),
        )
    for subject, row_ids in waiting.items():
        values = present_values(database, subject, row_ids)
        for row_id in row_ids:
            (claim,) = claims[subject, row_id]
            claims[subject, row_id] = (claim._replace(value=values.get(row_id)),)
    return claims
