"""One layer of a model of several, with the methods of a `Model`.

The other layers are summed out, and the words are taken to be independent of each other.
"""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from tagger._arrays import NO_TAG, Floats, Ids, Offsets, checked_tags
from tagger._compiler import kernel
from tagger._layers.analyser import Analyser
from tagger._model import Decoding, decoding_of
from tagger._text import Text

_N_EDITS: Final = 64
_LEAST_CHANCE: Final = 0.05
"""Of the best tag, where there is nothing to go by."""


class LayerModel:
    """What `LayeredModel.layer` returns.

    Its tags are the layer's values, then some for lemmas that are not among those, then one for
    *no idea* and one for *something else*.
    """

    def __init__(self, analyser: Analyser, place: int) -> None:
        self._analyser, self._place = analyser, place
        self._n_values = len(analyser.layers[place].values)
        self.n_tags = self._n_values + _N_EDITS + 2

    def _decoding_of(self, text: Text, tags: Ids, confidence: Floats) -> Decoding:
        """From this layer's rows of a `LayeredDecoding`."""
        return decoding_of(text, self._own(tags), np.maximum(confidence, _LEAST_CHANCE))

    def decode(self, text: Text, fixed: ArrayLike | None = None) -> Decoding:
        tags, chances = self._opinions(text, fixed)
        return decoding_of(text, tags[:, 0], chances[:, 0])

    def n_best(self, text: Text, n: int, fixed: ArrayLike | None = None) -> list[Decoding]:
        """Where a sentence has fewer paths, the rest have NO_TAG and a probability of zero."""
        if n < 1:
            raise ValueError("n must be at least 1")
        tags, chances = self._opinions(text, fixed)
        return _paths(text, tags, chances, _best_ranks(chances, text.offsets, n))

    def sample(
        self,
        text: Text,
        n: int,
        fixed: ArrayLike | None = None,
        *,
        seed: int | np.random.Generator = 0,
    ) -> list[Decoding]:
        tags, chances = self._opinions(text, fixed)
        ends = np.cumsum(chances, axis=1)
        draws = np.random.default_rng(seed).random((n, text.n_words), np.float32) * ends[:, -1]
        return _paths(text, tags, chances, (ends[:, :-1] < draws[..., None]).sum(axis=2))

    def distributions(self, text: Text, path: ArrayLike) -> Floats:
        """In shape (words, tags). The path bears on nothing."""
        tags, chances = self._opinions(text, None)
        dense = np.zeros((text.n_words, self.n_tags), np.float32)
        np.add.at(dense, (np.arange(text.n_words)[:, None], tags), chances)
        return dense

    def probabilities(self, text: Text, path: ArrayLike, tags: ArrayLike) -> Floats:
        asked = checked_tags(tags, text.n_words, self.n_tags)
        likely, chances = self._opinions(text, None)
        return np.asarray((chances * (likely == asked[:, None])).sum(axis=1))

    def _own(self, tags: Ids) -> Ids:
        """New lemmas go by their edits, so that two models which agree give the same tag."""
        own, is_new = np.where(tags == NO_TAG, self.n_tags - 2, tags), tags >= self._n_values
        own[is_new] = self._n_values + self._analyser.edits_of(tags[is_new]) % _N_EDITS
        return own

    def _opinions(self, text: Text, fixed: ArrayLike | None) -> tuple[Ids, Floats]:
        """By word and rank. The best has its calibrated chance, and the others share the rest."""
        known = np.full((len(self._analyser.layers), text.n_words), NO_TAG, np.int32)
        if fixed is not None:
            known[self._place] = checked_tags(fixed, text.n_words, self._n_values)
        values, shares, confidence = self._analyser.marginals(text, known, self._place)
        tags = np.column_stack(
            [self._own(values), np.full(text.n_words, self.n_tags - 1, np.int32)]
        )
        others: Floats = np.column_stack([shares[:, 1:], ~shares[:, 1:].any(axis=1)])
        is_known, best = known[self._place] != NO_TAG, np.maximum(confidence, _LEAST_CHANCE)
        tags[is_known, 0], best[is_known] = known[self._place, is_known], 1
        others *= (1 - best[:, None]) / others.sum(axis=1, keepdims=True)
        return tags, np.column_stack([best, others])


def _paths(text: Text, tags: Ids, chances: Floats, ranks: Offsets) -> list[Decoding]:
    """A negative rank is that of a path which does not exist."""
    words = np.arange(text.n_words)
    return [
        decoding_of(
            text, np.where(its < 0, NO_TAG, tags[words, its]), (its >= 0) * chances[words, its]
        )
        for its in ranks
    ]


@kernel
def _best_ranks(chances: Floats, offsets: Offsets, n: int) -> Offsets:
    """By path and word. A sentence's best paths go on from the best paths of its start."""
    width = chances.shape[1]
    steps, ranks = np.empty((len(chances), n), np.int64), np.full((n, len(chances)), -1)
    scores, longer = np.empty(n), np.empty(n * width)
    for sentence in range(len(offsets) - 1):
        for path in range(n):
            scores[path] = path == 0
        for word in range(offsets[sentence], offsets[sentence + 1]):
            for step in range(n * width):
                longer[step] = scores[step // width] / scores[0] * chances[word, step % width]
            for path in range(n):
                steps[word, path] = best = longer.argmax()
                scores[path], longer[best] = longer[best], 0
        for path in range(n):
            earlier = path
            for word in range(offsets[sentence + 1] - 1, offsets[sentence] - 1, -1):
                ranks[path, word] = steps[word, earlier] % width if scores[path] > 0 else -1
                earlier = steps[word, earlier] // width
    return ranks
