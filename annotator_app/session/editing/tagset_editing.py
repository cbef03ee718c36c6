"""Changes to the tagset and the lexicon. Each is saved at once, and is one step of undo."""

from collections.abc import Iterable
from itertools import count
from typing import Self

from annotator_app.corpus.layers import Layer, fault_of_value, tidied
from annotator_app.corpus.tags.lexicon import Lexicon
from annotator_app.corpus.tags.tagset import Tag, Tagset, composed
from annotator_app.errors import ConflictError, UserError
from annotator_app.limits import fault_of_tagset
from annotator_app.project.log.row_changes import merge_tag, set_lexicon, set_tag
from annotator_app.project.records import Action
from annotator_app.session.state import SessionState


class TagsetEdits:
    """Of one layer: at first, the first that has a tagset."""

    def __init__(self, state: SessionState, layer: Layer | None = None) -> None:
        self._state = state
        self.layer = layer or next((n for n in state.loop.tagsets if n.has_tagset), Layer.UPOS)

    def of(self, layer: Layer) -> Self:
        return type(self)(self._state, layer)

    @property
    def tagset(self) -> Tagset:
        return self._state.loop.tagsets[self.layer]

    def admit(self, layer: Layer, tag: str) -> str:
        """The tag as it is stored, if the layer can have it.

        A positional tagset gains any tag that its categories allow.
        """
        if not layer.has_tagset:
            if fault := fault_of_value(layer, tag):
                raise UserError(f"Cannot take that: {fault}.")
            return tidied(layer, tag)
        edits = self.of(layer)
        if tag not in edits.tagset:
            if not edits.tagset.allows(tag):
                raise UserError(f"{tag} is not in the tagset.")
            edits.add_tag(Tag(tag))
        return tag

    def add_tag(self, tag: Tag) -> None:
        if fault := self.tagset.fault_of(tag):
            raise UserError(f"Cannot add the tag: {fault}.")
        self._put([tag])

    def edit_tag(self, name: str, tag: Tag) -> None:
        """A new name shows on every word that has the tag, imported suggestions included."""
        if fault := self.tagset.fault_of(tag, instead_of=name):
            raise UserError(f"Cannot change {name}: {fault}.")
        if tag != self.tagset.tags[name]:
            self._state.commit(Action.TAGSET, rows=[set_tag(self._ids()[name], self.layer, tag)])

    def merge_tags(self, name: str, into: str) -> None:
        if name == into:
            raise UserError("A tag cannot be merged into itself.")
        id_of = self._ids()
        self._state.commit(
            Action.TAGSET, rows=merge_tag(self._state.store, id_of[name], id_of[into])
        )

    def remove_tag(self, name: str) -> None:
        if len(self.tagset) == 1:
            raise UserError("The last tag cannot be removed.")
        try:
            self._state.commit(Action.TAGSET, rows=[set_tag(self._ids()[name], self.layer, None)])
        except ConflictError as error:
            raise UserError(
                f"Cannot remove {name}: {error}. Merge it into another instead."
            ) from None

    def adopt(self, other: Tagset) -> None:
        """Add another tagset's tags, and take whatever it says of those that both have."""
        state, own = self._state, self.tagset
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
        if other.categories:
            state.store.save_categories(self.layer, other)
            state.loop.project = state.loop.project.with_tagsets_of(state.store)
        self._put((tag for name, tag in tags.items() if tag != own.tags.get(name)))

    def use_lexicon(self, lexicon: Lexicon | None) -> None:
        """In place of any other."""
        with self._state.store.transaction():
            change = set_lexicon(self._state.store, lexicon)
        self._state.commit(Action.TAGSET, rows=[change])

    def _ids(self) -> dict[str, int]:
        return self._state.store.tag_ids(self.layer)

    def _put(self, tags: Iterable[Tag]) -> None:
        self._state.save()  # A lemma that waits to be saved would take one of the new ids.
        id_of, new_ids = self._ids(), count(self._state.store.next_tag_id())
        rows = [set_tag(id_of.get(tag.name) or next(new_ids), self.layer, tag) for tag in tags]
        self._state.commit(Action.TAGSET, rows=rows)
