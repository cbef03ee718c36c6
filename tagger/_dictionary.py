"""Tags that a linguist's word list allows."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Final
from unicodedata import normalize

import numpy as np

from tagger._arrays import Weights

_HEAD_START: Final = 6.0
"""Of a listed tag's score. Training sees it too, and so learns where the list is wrong."""


class TagDictionary:
    """The likely tags of some words. It favours them, and forbids no other."""

    def __init__(self, entries: Mapping[str, Iterable[int]]) -> None:
        self._entries: dict[str, tuple[int, ...]] = {}
        for word, tags in entries.items():
            key = normalize("NFC", word)
            self._entries[key] = (*self._entries.get(key, ()), *tags)
        listed = set(chain.from_iterable(self._entries.values()))
        if min(listed, default=0) < 0:
            raise ValueError("a tag of a dictionary must not be negative")
        self._n_tags = max(listed, default=-1) + 1

    def __len__(self) -> int:
        return len(self._entries)

    def tags_of(self, word: str) -> tuple[int, ...]:
        """Its own, and then those of its spelling in lower case."""
        word, entries = normalize("NFC", word), self._entries
        return tuple(dict.fromkeys(entries.get(word, ()) + entries.get(word.lower(), ())))

    def _head_starts(self, forms: Sequence[str]) -> Weights:
        """A row for each form."""
        rows = list(map(self.tags_of, forms)) if self else []
        tags = np.fromiter(chain.from_iterable(rows), np.int32)
        starts = np.zeros(len(forms) + 1, np.int64)
        starts[1 : len(rows) + 1] = np.cumsum(list(map(len, rows)))
        return Weights(starts, tags, np.full(len(tags), _HEAD_START, np.float32))


NO_DICTIONARY: Final = TagDictionary({})
