"""What each tag was called at the time."""

from collections import ChainMap, defaultdict
from collections.abc import Sequence
from typing import Any

from annotator_app.project.log.reader import Entry
from annotator_app.project.log.tag_names import tag_edits
from annotator_app.project.store import Store

_Tags = dict[int, dict[str, Any]]


class TagHistory:
    """It begins before the first event, and is told of each in turn.

    An edit that was merged in was not made here, and so holds only for its author's events.
    """

    def __init__(self, store: Store, entries: Sequence[Entry]) -> None:
        rows = store.database.rows("SELECT id, name, merged_into FROM tag")
        self._shared: _Tags = {n: {"name": name, "merged_into": into} for n, name, into in rows}
        self._own: defaultdict[str, _Tags] = defaultdict(dict)
        self._tags = ChainMap(self._shared)
        self._changes = defaultdict(list)
        for event_id, tag_id, old, new in tag_edits(store):
            self._changes[event_id].append((tag_id, old, new))
        for entry in (entry for entry in reversed(entries) if not entry.is_merged_in):
            for tag_id, old, new in reversed(self._changes.get(entry.id, ())):
                self._shared[tag_id] = old or new or self._shared[tag_id]

    def name(self, tag_id: int | None) -> str | None:
        if tag_id is None:
            return None
        live = self._tags[self._tags[tag_id]["merged_into"] or tag_id]
        return str(live["name"])

    def follow(self, entry: Entry) -> list[tuple[str | None, str | None]]:
        """The names before and after, of each tag that the event changed."""
        changes = self._changes.get(entry.id, ())
        own = [self._own[entry.annotator]] * entry.is_merged_in
        self._tags = ChainMap(*own, self._shared)
        before = [self.name(tag_id) if old else None for tag_id, old, _ in changes]
        self._tags.update((tag_id, new) for tag_id, _, new in changes if new)
        after = [self.name(tag_id) if new else None for tag_id, _, new in changes]
        return list(zip(before, after, strict=True))
