"""Token repair in the open sentence, at its cursor. Each is one step of undo."""

from collections.abc import Sequence
from itertools import count

from annotator_app.corpus import repair
from annotator_app.corpus.formats.conllu_tree import Tree
from annotator_app.errors import UserError
from annotator_app.project.log.row_changes import set_flag, set_mark
from annotator_app.project.records import (
    Mark,
    Part,
    Repair,
    RowChange,
    Status,
    StoredSentence,
    Subject,
)
from annotator_app.project.team.disputes import open_disputes
from annotator_app.session.session import Session


def edit_word(session: Session, form: str, written: str | None = None) -> None:
    sentence, place = _at_cursor(session)
    source = repair.edit_word(sentence.conllu, place, form, written)
    if source != sentence.conllu:
        _rewrite(session, source, sentence.word_ids)


def split_word(session: Session, at: int, *, as_multiword: bool = False) -> None:
    """The first part keeps the word's tag. The second needs one, so the sentence is unconfirmed."""
    sentence, place = _at_cursor(session)
    source = repair.split_word(sentence.conllu, place, at, as_multiword=as_multiword)
    ids = sentence.word_ids
    _rewrite(session, source, [*ids[: place + 1], None, *ids[place + 1 :]])


def merge_words(session: Session, form: str) -> None:
    sentence, place = _at_cursor(session)
    source, kept = repair.merge_words(sentence.conllu, place, form)
    other, ids = 2 * place + 1 - kept, sentence.word_ids
    if sentence.tags[other] and not sentence.tags[kept]:
        kept = other
    is_unsure = any(sentence.unsure[place : place + 2])
    marks = [set_mark(ids[kept], Mark.UNSURE)] * is_unsure
    _rewrite(session, source, [*ids[:place], ids[kept], *ids[place + 2 :]], marks)


def split_sentence(session: Session) -> None:
    sentence, place = _at_cursor(session)
    names = (f"{sentence.name}-{n}" for n in count(2))
    name = next(name for name in names if not session.store.has_sentence_named(name))
    first, second = repair.split_sentence(sentence.conllu, place, name)
    parts = [
        _part(sentence.name, sentence.status, first, sentence.word_ids[:place]),
        _part(name, sentence.status, second, sentence.word_ids[place:]),
    ]
    _make(session, Repair([sentence.id], parts), place - 1)


def join_sentences(session: Session) -> None:
    sentence, _ = _at_cursor(session)
    if (other := session.store.following(sentence.id)) is None:
        raise UserError("This is the last sentence of its file.")
    statuses = {sentence.status, other.status}
    if Status.EXCLUDED in statuses and len(statuses) > 1:
        raise UserError("One of the two sentences is excluded. Restore it first.")
    source = repair.join_sentences(sentence.conllu, other.conllu)
    status = sentence.status if len(statuses) == 1 else Status.PENDING
    part = _part(sentence.name, status, source, sentence.word_ids + other.word_ids)
    note = "; ".join(filter(None, (sentence.flag, other.flag)))
    flags = [] if other.flag is None else [set_flag(sentence.id, note)]
    _make(session, Repair([sentence.id, other.id], [part]), len(sentence.words), flags)


def _at_cursor(session: Session) -> tuple[StoredSentence, int]:
    assert session.current is not None
    return session.current.sentence, session.current.cursor


def _rewrite(
    session: Session, source: str, word_ids: Sequence[int | None], rows: Sequence[RowChange] = ()
) -> None:
    sentence, cursor = _at_cursor(session)
    is_unfinished = sentence.status is Status.CONFIRMED and None in word_ids
    status = Status.PENDING if is_unfinished else sentence.status
    _make(
        session,
        Repair([sentence.id], [_part(sentence.name, status, source, word_ids)]),
        cursor,
        rows,
    )


def _make(session: Session, change: Repair, cursor: int, rows: Sequence[RowChange] = ()) -> None:
    session.save()
    for dispute in open_disputes(session.store):
        if dispute.subject is Subject.TEXT and {*dispute.sentence_ids} & {*change.sentence_ids}:
            raise UserError("The tokenisation here is disputed. Team ▸ Adjudicate it first.")
    session.repair(change, cursor, rows)


def _part(name: str, status: Status, source: str, word_ids: Sequence[int | None]) -> Part:
    return Part(name, status, source, word_ids, [word.form for word in Tree.parse(source).words])
