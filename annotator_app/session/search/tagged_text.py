"""The whole corpus with its tags at one moment, for looking things up. A word is its index."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.state import SessionState
from tagger import NO_TAG

Words = NDArray[np.int64]

_SAMPLED_WORDS: Final = 500
_CANTILLATION: Final = dict.fromkeys([*range(0x591, 0x5B0), 0x5BD])
"""These Hebrew marks belong to a word's place in its verse, and not to the word."""


def folded(word: str) -> str:
    """The same for words that differ only in case, or in how Unicode writes them."""
    if word.isascii():
        return word.lower()
    return normalize("NFC", normalize("NFD", word).casefold().translate(_CANTILLATION))


class Line(NamedTuple):
    """A word in its context."""

    before: Sequence[str]
    word: str
    after: Sequence[str]


class TaggedText:
    """It never changes, so any thread may read it.

    Attributes:
        tags: Those that a person vouches for.
        shown: Those, and elsewhere the imported suggestions that an annotator would see.
    """

    def __init__(self, state: SessionState) -> None:
        loop, self._settings = state.loop, state.settings
        self._snapshot, self.revision = loop.snapshot(), loop.revision
        self.text, self.tagset, self.sentence_ids = (
            loop.project.text,
            loop.tagset,
            loop.sentence_ids,
        )
        self.dictionary, self.seed = loop.project.dictionary, self._settings.seed
        self._project, self._excluded = loop.project, sorted(loop.excluded)

    @cached_property
    def tags(self) -> NDArray[np.int32]:
        return self._snapshot.tags()

    @cached_property
    def known(self) -> tuple[Words, NDArray[np.int32]]:
        """The words that have `tags`, in order, and those tags. Quick even in a large pool."""
        changes, loaded = self._snapshot.changes, self._project.tagged
        changed = self.text.word_indices(list(changes))
        is_changed = np.zeros(self.text.n_words, np.bool_)
        is_changed[changed] = True
        kept = loaded[~is_changed[loaded]]
        words = np.concatenate([kept, changed])
        tags = np.concatenate([self._project.tags[kept], *changes.values()])
        order = np.argsort(words, kind="stable")
        order = order[tags[order] != NO_TAG]
        return words[order], tags[order]

    @property
    def tagged(self) -> Words:
        return self.known[0]

    @cached_property
    def shown(self) -> NDArray[np.int32]:
        if self._settings.hide_suggestions:
            return self.tags
        return np.where(self.tags == NO_TAG, self._snapshot.pool.suggestions, self.tags)

    @cached_property
    def right_to_left(self) -> bool:
        sample = self.text.types[:: max(self.text.n_words // _SAMPLED_WORDS, 1)]
        return self._settings.direction.is_right_to_left(self.text.forms[n] for n in sample)

    def excluded(self) -> Words:
        return self.text.word_indices(self._excluded)

    def tag(self, word: int) -> str | None:
        return None if self.shown[word] == NO_TAG else self.tagset.names[self.shown[word]]

    def places(self, words: Words) -> list[Place]:
        sentences = self.text.sentences_of(words)
        positions = (words - self.text.offsets[sentences]).tolist()
        return [Place(self.sentence_ids[s], n) for s, n in zip(sentences, positions, strict=True)]

    def line(self, word: int, reach: int) -> Line:
        """With up to so many words of its sentence on each side."""
        span = self.text.span(int(self.text.sentences_of(word)))
        start, stop = max(word - reach, span.start), min(word + 1 + reach, span.stop)
        forms = [self.text.forms[word_type] for word_type in self.text.types[start:stop]]
        return Line(forms[: word - start], forms[word - start], forms[word - start + 1 :])
