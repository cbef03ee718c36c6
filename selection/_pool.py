"""The sentences to choose from."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from selection._arrays import Indices, Tags
from tagger import NO_TAG, Text


class Pool:
    """An immutable corpus, with what is known of its tags.

    Attributes:
        tags: For each word a tag that is trusted and trained on, or NO_TAG.
        suggestions: For each word a tag to show in place of the model's, or NO_TAG. They bear on
            what a sentence will cost, and on nothing else.
        first_copies: For each sentence, the first one that has the same words.
    """

    def __init__(
        self, text: Text, tags: ArrayLike | None = None, suggestions: ArrayLike | None = None
    ) -> None:
        self.text = text
        self.tags = _frozen(tags, text.n_words)
        self.suggestions = _frozen(suggestions, text.n_words)
        self.first_copies = _first_copies(text)

    def __len__(self) -> int:
        return len(self.text)


def _frozen(tags: ArrayLike | None, n_words: int) -> Tags:
    frozen = np.full(n_words, NO_TAG, np.int32) if tags is None else np.array(tags, np.int32)
    if frozen.shape != (n_words,):
        raise ValueError(f"expected one tag for each of {n_words} words, got shape {frozen.shape}")
    frozen.flags.writeable = False
    return frozen


def _first_copies(text: Text) -> Indices:
    # Whole numbers add up exactly, so only sentences that share a sum need to be compared.
    lots = np.random.default_rng(0).integers(2**38, size=text.types.max(initial=0) + 1)
    sums = text.sum_by_sentence(lots.astype(np.float64)[text.types])
    _, sum_of, n_with_sum = np.unique(sums, return_inverse=True, return_counts=True)
    suspects = np.flatnonzero(n_with_sum[sum_of] > 1)
    alike = text.select(suspects)
    words, cuts = alike.types.tobytes(), (alike.offsets * alike.types.itemsize).tolist()
    first: dict[bytes, int] = {}
    first_copies = np.arange(len(text))
    first_copies[suspects] = [
        first.setdefault(words[start:stop], sentence)
        for sentence, (start, stop) in zip(suspects.tolist(), pairwise(cuts), strict=True)
    ]
    return first_copies
