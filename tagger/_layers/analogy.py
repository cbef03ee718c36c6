"""The features that go with a positional tag which no word has had yet.

They are those of the likest tag that is in use, changed as its letters are: if nearly every tag
with `g` in its eighth place goes with `Case=Gen`, then so does the new one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from operator import ne
from typing import Final

from tagger._layers.layer import NONE

_SHORTEST: Final = 4
_NEARLY_ALWAYS: Final = 0.8


class Analogies:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """From the distinct pairs of a tag and features, which may be `_`."""
        self._features: defaultdict[str, list[str]] = defaultdict(list)
        for tag, features in pairs:
            self._features[tag].append(features)
        self._implied = cache(self._implied_by)
        lengths = Counter(map(len, self._features)).most_common(1)
        is_positional = lengths and lengths[0][1] > _NEARLY_ALWAYS * len(self._features)
        self._length = lengths[0][0] if is_positional else 0

    def likest(self, tag: str) -> str | None:
        """Among those of its part of speech. None if tags are not positional."""
        if len(tag) != self._length or len(tag) < _SHORTEST:
            return None
        alike = (its for its in self._features if len(its) == len(tag) and its[0] == tag[0])
        return min(alike, key=lambda its: sum(map(ne, its, tag)), default=None)

    def adapted(self, features: str, likest: str, tag: str) -> str:
        """Features that go with `likest`, for `tag`."""
        kept = set(features.split("|")) - {NONE}
        for place in (n for n, letters in enumerate(zip(likest, tag, strict=True)) if ne(*letters)):
            old, new = (self._implied(place, its[place]) for its in (likest, tag))
            replaced = {pair.partition("=")[0] for pair in new - old}
            kept = {pair for pair in kept - (old - new) if pair.partition("=")[0] not in replaced}
            kept |= new - old
        return "|".join(sorted(kept, key=lambda pair: pair.partition("=")[0].lower())) or NONE

    def _implied_by(self, place: int, letter: str) -> set[str]:
        having = [
            features
            for tag, its in self._features.items()
            if tag[place : place + 1] == letter
            for features in its
        ]
        counts = Counter(pair for features in having for pair in features.split("|"))
        return {pair for pair, n in counts.items() if n >= _NEARLY_ALWAYS * len(having)} - {NONE}
