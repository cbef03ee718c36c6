"""The whole corpus with one layer's tags at one moment, for searching. A word is its index."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.layers import Layer
from annotator_app.session.editing.batch_edits import Place
from annotator_app.session.search.usage import Words
from annotator_app.session.state import SessionState
from tagger import NO_TAG

_SAMPLED_WORDS: Final = 500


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

    def __init__(self, state: SessionState, layer: Layer) -> None:
        loop, self._settings = state.loop, state.settings
        self.project, self.revision, self.seed = loop.project, loop.revision, state.settings.seed
        self.text, self.sentence_ids = loop.project.text, loop.sentence_ids
        self.layer, self.row, self.tagset = (
            layer,
            list(loop.tagsets).index(layer),
            loop.tagsets[layer],
        )
        self._changes, self._excluded = dict(loop.changes), sorted(loop.excluded)

    @cached_property
    def all_layers(self) -> NDArray[np.int32]:
        """`tags` is one row of it."""
        tags = self.project.tags.copy()
        changed = np.concatenate([tags[:, :0], *self._changes.values()], axis=1)
        tags[:, self.text.word_indices(list(self._changes))] = changed
        return tags

    @cached_property
    def tags(self) -> NDArray[np.int32]:
        row: NDArray[np.int32] = self.all_layers[self.row]
        return row

    @cached_property
    def tagged(self) -> Words:
        return np.flatnonzero(self.tags != NO_TAG)

    @cached_property
    def shown(self) -> NDArray[np.int32]:
        if self._settings.hide_suggestions or not self._settings.show_suggestions:
            return self.tags
        return np.where(self.tags == NO_TAG, self.project.imported[self.row], self.tags)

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
