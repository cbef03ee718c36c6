"""The sentences to choose from."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from selection._arrays import Tags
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
        self.first_copies = text.first_copies()

    def __len__(self) -> int:
        return len(self.text)


def _frozen(tags: ArrayLike | None, n_words: int) -> Tags:
    frozen = np.full(n_words, NO_TAG, np.int32) if tags is None else _as_tags(tags)
    if frozen.shape != (n_words,):
        raise ValueError(f"expected one tag for each of {n_words} words, got shape {frozen.shape}")
    frozen.flags.writeable = False
    return frozen


def _as_tags(tags: ArrayLike) -> Tags:
    """A bare cast would make some other tag of 1.5, of NaN or of 2**32."""
    with suppress(TypeError, ValueError, OverflowError), np.errstate(invalid="ignore"):
        cast = (given := np.asarray(tags)).astype(np.int32)
        if np.array_equal(cast, given) and cast.min(initial=0) >= NO_TAG:
            return cast
    raise ValueError("tags must be NO_TAG or whole numbers from 0, which index the tagset")
