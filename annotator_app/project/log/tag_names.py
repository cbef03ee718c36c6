"""Following tags through renaming and merging. A visit has each by the name that it had then."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Tags
from annotator_app.project.store import Store


class TagEdit(NamedTuple):
    """A row of the tagset before and after an event. None is no row."""

    event_id: int
    tag_id: int
    old: dict[str, Any] | None
    new: dict[str, Any] | None


def tag_edits(store: Store) -> list[TagEdit]:
    """In the order of the log. One that was merged in need not have been carried out here."""
    rows = store.database.rows(
        "SELECT event_id, row_id, old, new FROM row_change WHERE subject = 'tag' ORDER BY id"
    )
    return [TagEdit(event, tag, json.loads(old), json.loads(new)) for event, tag, old, new in rows]


class TagNames:
    def __init__(self, store: Store, layer: Layer) -> None:
        current = store.tag_names(layer) if layer.has_tagset else {}
        self._given_up: defaultdict[str, list[tuple[int, str | None]]] = defaultdict(list)
        self._aliases: dict[str, str] = {}
        for event_id, tag_id, old, new in tag_edits(store):
            is_renamed = old and new and any(old[n] != new[n] for n in ("name", "merged_into"))
            if old and new and is_renamed and store.layer_of_tag(tag_id) is layer:
                if not old["merged_into"]:
                    self._given_up[old["name"]].append((event_id, current.get(tag_id)))
                if tag_id in current:
                    self._aliases |= dict.fromkeys((old["name"], new["name"]), current[tag_id])
        self._shared: dict[str | None, str] = {name: name for name in current.values()}

    def today(self, tags: Sequence[str | None], event_id: int, *, merged_in: bool = False) -> Tags:
        """Of tags that had these names at that event.

        Another copy of the project may have missed a renaming, or made one of its own. So in an
        event that was merged in, a name that no tag has is that of the last tag to have had it.
        """
        if not self._given_up.keys().isdisjoint(tags):
            tags = [tag and self._renamed(tag, event_id) for tag in tags]
        if merged_in and self._aliases:
            tags = [t if not t or t in self._shared else self._aliases.get(t, t) for t in tags]
        return tuple(map(self._shared.get, tags, tags))  # One string for each tag, to save memory.

    def _renamed(self, tag: str, event_id: int) -> str:
        later = (name for at, name in self._given_up.get(tag, ()) if at > event_id)
        return next(later, None) or tag
