"""Changes to any sentence, open or not. Each is saved at once, and is one step of undo."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotator_app.errors import UserError
from annotator_app.project.browsing import status_before_exclusion
from annotator_app.project.log.row_changes import set_flag, set_mark
from annotator_app.project.records import Action, Mark, Status
from annotator_app.session.state import SessionState


class Place(NamedTuple):
    sentence_id: int
    word: int


class BatchEdits:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def retag_words(self, tags: Mapping[Place, str]) -> None:
        """This says nothing of the other words of their sentences, and confirms none."""
        if strays := self._state.loop.tagset.lacks(tags.values()):
            raise UserError(f"{strays[0]} is not in the tagset.")
        by_id = {self._state.store.word_id(*place): tag for place, tag in tags.items()}
        self._state.commit(Action.BATCH, tags=by_id)

    def mark_words(self, places: Iterable[Place], mark: Mark | None) -> None:
        rows = [set_mark(self._state.store.word_id(*place), mark) for place in places]
        self._state.commit(Action.MARK, rows=rows)

    def flag(self, sentence_id: int, note: str | None) -> None:
        """None takes the flag away."""
        if note != self._state.store.sentence(sentence_id).flag:
            self._state.commit(Action.FLAG, rows=[set_flag(sentence_id, note)])

    def exclude(self, sentence_ids: Sequence[int]) -> None:
        self._state.commit(Action.BATCH, statuses=dict.fromkeys(sentence_ids, Status.EXCLUDED))

    def restore(self, sentence_ids: Sequence[int]) -> int:
        """Those that are excluded become what they were before. Returns how many that is."""
        loop, store = self._state.loop, self._state.store
        excluded = {loop.sentence_ids[index] for index in loop.excluded} & set(sentence_ids)
        statuses = {its_id: status_before_exclusion(store, its_id) for its_id in excluded}
        for its_id, status in statuses.items():
            if (
                status is Status.CONFIRMED and None in store.sentence(its_id).tags
            ):  # Repaired since.
                statuses[its_id] = Status.PENDING
        self._state.commit(Action.BATCH, statuses=statuses)
        return len(statuses)
