"""The features that go with a positional tag which no word has had yet.

They are those of the likest tag that is in use, changed as its letters are. Each feature is told
by one place: if that of `Case` is the eighth, and `g` there goes with `Gen`, the new tag has that.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from operator import ne
from typing import Final

from tagger._layers.layer import NONE

_SHORTEST: Final = 4
_NEARLY_ALL: Final = 0.8


class Analogies:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """From the distinct pairs of a tag and features, which may be `_`."""
        self._pairs = list(pairs)
        lengths = Counter(len(tag) for tag, _ in self._pairs).most_common(1)
        is_positional = lengths and lengths[0][1] > _NEARLY_ALL * len(self._pairs)
        self._length = lengths[0][0] if is_positional else 0

    def likest(self, tag: str) -> str | None:
        """Among those of its part of speech. None if tags are not positional."""
        if len(tag) != self._length or len(tag) < _SHORTEST:
            return None
        alike = (its for its, _ in self._pairs if len(its) == len(tag) and its[0] == tag[0])
        return min(alike, key=lambda its: sum(map(ne, its, tag)), default=None)

    def adapted(self, features: str, likest: str, tag: str) -> str:
        """Features that go with `likest`, for `tag`."""
        values = _parsed(features)
        for name, (place, usual) in self._rules.items():
            if tag[place] != likest[place] and tag[place] in usual:
                values[name] = usual[tag[place]]
        names = sorted(filter(values.get, values), key=str.lower)
        return "|".join(f"{name}={values[name]}" for name in names) or NONE

    @cached_property
    def _rules(self) -> dict[str, tuple[int, dict[str, str]]]:
        """For each feature, the place that tells it best, and its usual value by letter."""
        rows = [(tag, _parsed(its)) for tag, its in self._pairs if len(tag) == self._length]
        places, rules = list(zip(*(tag for tag, _ in rows), strict=True)), {}
        for name in {name for _, values in rows for name in values}:
            column, most = [values.get(name, "") for _, values in rows], 0
            for place, letters in enumerate(places):
                counts = Counter(zip(letters, column, strict=True))
                usual = dict(pair for pair, _ in reversed(counts.most_common()))
                if (n_right := sum(map(counts.__getitem__, usual.items()))) > most:
                    rules[name], most = (place, usual), n_right
        return rules


def _parsed(features: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in features.split("|"))
    return {name: value for name, _, value in pairs if value}
