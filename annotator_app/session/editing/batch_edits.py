"""Changes to any sentence, open or not. Each is saved at once, and is one step of undo."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotator_app.errors import UserError
from annotator_app.project.browsing import status_before_exclusion
from annotator_app.project.records import Action, Mark, RowChange, Status, Table
from annotator_app.session.session import Session


class Place(NamedTuple):
    sentence_id: int
    word: int


def retag_words(session: Session, tags: Mapping[Place, str]) -> None:
    """This says nothing of the other words of their sentences, and confirms none."""
    if strays := session.loop.tagset.lacks(tags.values()):
        raise UserError(f"{strays[0]} is not in the tagset.")
    by_id = {session.store.word_id(*place): tag for place, tag in tags.items()}
    session.commit(Action.BATCH, tags=by_id)


def mark_words(session: Session, places: Iterable[Place], mark: Mark | None) -> None:
    values = None if mark is None else {"kind": mark}
    rows = [RowChange(Table.MARK, session.store.word_id(*place), values) for place in places]
    session.commit(Action.MARK, rows=rows)


def flag(session: Session, sentence_id: int, note: str | None) -> None:
    """None takes the flag away."""
    if note != session.store.sentence(sentence_id).flag:
        values = None if note is None else {"note": note}
        session.commit(Action.FLAG, rows=[RowChange(Table.FLAG, sentence_id, values)])


def exclude(session: Session, sentence_ids: Sequence[int]) -> None:
    session.commit(Action.BATCH, statuses=dict.fromkeys(sentence_ids, Status.EXCLUDED))


def restore(session: Session, sentence_ids: Sequence[int]) -> int:
    """Those that are excluded become what they were before. Returns how many that is."""
    loop, store = session.loop, session.store
    excluded = {loop.sentence_ids[index] for index in loop.excluded} & set(sentence_ids)
    statuses = {its_id: status_before_exclusion(store, its_id) for its_id in excluded}
    for its_id, status in statuses.items():
        if status is Status.CONFIRMED and None in store.sentence(its_id).tags:  # Repaired since.
            statuses[its_id] = Status.PENDING
    session.commit(Action.BATCH, statuses=statuses)
    return len(statuses)
