"""Changes to the tagset and the lexicon. Each is saved at once, and is one step of undo."""

from collections.abc import Iterable
from itertools import count

from annotator_app.corpus.tags.lexicon import Lexicon
from annotator_app.corpus.tags.tagset import Tag, Tagset, composed
from annotator_app.errors import ConflictError, UserError
from annotator_app.limits import fault_of_tagset
from annotator_app.project.log.row_changes import merge_tag, set_lexicon, set_tag
from annotator_app.project.records import Action
from annotator_app.session.state import SessionState


class TagsetEdits:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def add_tag(self, tag: Tag) -> None:
        if fault := self._state.loop.tagset.fault_of(tag):
            raise UserError(f"Cannot add the tag: {fault}.")
        self._put([tag])

    def edit_tag(self, name: str, tag: Tag) -> None:
        """A new name shows on every word that has the tag, imported suggestions included."""
        if fault := self._state.loop.tagset.fault_of(tag, instead_of=name):
            raise UserError(f"Cannot change {name}: {fault}.")
        if tag != self._state.loop.tagset.tags[name]:
            change = set_tag(self._state.store.tag_ids()[name], tag)
            self._state.commit(Action.TAGSET, rows=[change])

    def merge_tags(self, name: str, into: str) -> None:
        if name == into:
            raise UserError("A tag cannot be merged into itself.")
        id_of = self._state.store.tag_ids()
        self._state.commit(
            Action.TAGSET, rows=merge_tag(self._state.store, id_of[name], id_of[into])
        )

    def remove_tag(self, name: str) -> None:
        if len(self._state.loop.tagset) == 1:
            raise UserError("The last tag cannot be removed.")
        change = set_tag(self._state.store.tag_ids()[name], None)
        try:
            self._state.commit(Action.TAGSET, rows=[change])
        except ConflictError as error:
            raise UserError(
                f"Cannot remove {name}: {error}. Merge it into another instead."
            ) from None

    def adopt(self, other: Tagset) -> None:
        """Add another tagset's tags, and take whatever it says of those that both have."""
        own = self._state.loop.tagset
        tags = {
            name: tag._replace(key="") if composed(tag.key) in other.by_key else tag
            for name, tag in own.tags.items()
        }
        for name, tag in other.tags.items():
            tags[name] = Tag._make(
                new or old for new, old in zip(tag, tags.get(name, tag), strict=True)
            )
        if fault := fault_of_tagset(len(tags)):
            raise UserError(f"Cannot add these tags: {fault}.")
        self._put((tag for name, tag in tags.items() if tag != own.tags.get(name)))

    def use_lexicon(self, lexicon: Lexicon | None) -> None:
        """In place of any other."""
        self._state.commit(Action.TAGSET, rows=[set_lexicon(self._state.store, lexicon)])

    def _put(self, tags: Iterable[Tag]) -> None:
        id_of, new_ids = self._state.store.tag_ids(), count(self._state.store.next_tag_id())
        rows = [set_tag(id_of.get(tag.name) or next(new_ids), tag) for tag in tags]
        self._state.commit(Action.TAGSET, rows=rows)
