"""Token repair in the open sentence, at its cursor. Each is one step of undo."""

from collections.abc import Sequence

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
from annotator_app.session.state import SessionState
from annotator_app.wording import numbered


class TokenRepair:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def edit_word(self, form: str, written: str | None = None) -> None:
        sentence, place = self._at_cursor()
        source = repair.edit_word(sentence.conllu, place, form, written)
        if source != sentence.conllu:
            self._rewrite(source, sentence.word_ids)

    def split_word(self, at: int, *, as_multiword: bool = False) -> None:
        """The first part keeps the tag. The second needs one, so the sentence is unconfirmed."""
        sentence, place = self._at_cursor()
        source = repair.split_word(sentence.conllu, place, at, as_multiword=as_multiword)
        ids = sentence.word_ids
        self._rewrite(source, [*ids[: place + 1], None, *ids[place + 1 :]])

    def merge_words(self, form: str) -> None:
        sentence, place = self._at_cursor()
        source, kept = repair.merge_words(sentence.conllu, place, form)
        other, ids = 2 * place + 1 - kept, sentence.word_ids
        n_tags = [sum(map(bool, word)) for word in zip(*sentence.layers.values(), strict=True)]
        if n_tags[other] > n_tags[kept]:
            kept = other
        is_unsure = any(sentence.unsure[place : place + 2])
        marks = [set_mark(ids[kept], Mark.UNSURE)] * is_unsure
        self._rewrite(source, [*ids[:place], ids[kept], *ids[place + 2 :]], marks)

    def split_sentence(self) -> None:
        sentence, place = self._at_cursor()
        names = numbered(sentence.name)
        name = next(name for name in names if not self._state.store.has_sentence_named(name))
        first, second = repair.split_sentence(sentence.conllu, place, name)
        parts = [
            _part(sentence.name, sentence.status, first, sentence.word_ids[:place]),
            _part(name, sentence.status, second, sentence.word_ids[place:]),
        ]
        self._make(Repair([sentence.id], parts), place - 1)

    def join_sentences(self) -> None:
        sentence, _ = self._at_cursor()
        if (other := self._state.store.following(sentence.id)) is None:
            raise UserError("This is the last sentence of its file.")
        statuses = {sentence.status, other.status}
        if Status.EXCLUDED in statuses and len(statuses) > 1:
            raise UserError("One of the two sentences is excluded. Restore it first.")
        source = repair.join_sentences(sentence.conllu, other.conllu)
        status = sentence.status if len(statuses) == 1 else Status.PENDING
        part = _part(sentence.name, status, source, sentence.word_ids + other.word_ids)
        note = "; ".join(filter(None, (sentence.flag, other.flag)))
        flags = [] if other.flag is None else [set_flag(sentence.id, note)]
        self._make(Repair([sentence.id, other.id], [part]), len(sentence.words), flags)

    def _at_cursor(self) -> tuple[StoredSentence, int]:
        current = self._state.open_sentence
        return current.sentence, current.cursor

    def _rewrite(
        self, source: str, word_ids: Sequence[int | None], rows: Sequence[RowChange] = ()
    ) -> None:
        sentence, cursor = self._at_cursor()
        is_unfinished = sentence.status is Status.CONFIRMED and None in word_ids
        status = Status.PENDING if is_unfinished else sentence.status
        self._make(
            Repair([sentence.id], [_part(sentence.name, status, source, word_ids)]),
            cursor,
            rows,
        )

    def _make(self, change: Repair, cursor: int, rows: Sequence[RowChange] = ()) -> None:
        self._state.save()
        for dispute in open_disputes(self._state.store):
            if dispute.subject is Subject.TEXT and {*dispute.sentence_ids} & {*change.sentence_ids}:
                raise UserError("The tokenisation here is disputed. Team ▸ Adjudicate it first.")
        self._state.repair(change, cursor, rows)


def _part(name: str, status: Status, source: str, word_ids: Sequence[int | None]) -> Part:
    return Part(name, status, source, word_ids, [word.form for word in Tree.parse(source).words])
