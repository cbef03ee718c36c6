"""How words have been annotated so far. It keeps up with the loop at the cost of what changed."""

from collections import Counter
from collections.abc import Sequence
from typing import Final
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Analysis
from annotator_app.corpus.tags.features import FeatureIndex
from annotator_app.session.learning.learning_loop import LearningLoop
from tagger import NO_TAG, Text

Words = NDArray[np.int64]
_Tags = NDArray[np.int32]

_MOST_OCCURRENCES: Final = 100
"""So many, spread over the corpus, show a form's analyses well enough."""
_CANTILLATION: Final = dict.fromkeys([*range(0x591, 0x5B0), 0x5BD])
"""These Hebrew marks belong to a word's place in its verse, and not to the word."""


def folded(word: str) -> str:
    """The same for words that differ only in case, or in how Unicode writes them."""
    if word.isascii():
        return word.lower()
    return normalize("NFC", normalize("NFD", word).casefold().translate(_CANTILLATION))


def layer_of_speech(layers: Sequence[Layer]) -> Layer | None:
    """That which tells what features a word takes."""
    return next((layer for layer in (Layer.UPOS, Layer.XPOS) if layer in layers), None)


class WordUsage:
    def __init__(self, loop: LearningLoop) -> None:
        self._loop = loop
        self._index: _Index | None = None
        self._features: FeatureIndex | None = None
        self._counted: dict[int, _Tags] = {}

    def occurrences(self, word: str) -> tuple[Words, _Tags]:
        """The annotated words that are spelt so in any case, in order, and their tags by layer."""
        return self._caught_up().occurrences(word)

    def analyses(self, words: Sequence[str]) -> list[list[Analysis]]:
        """For each word, those that it has been given, the commonest first, then the lexicon's.

        With one layer of tags, the model's alternatives say all that the former would.
        """
        project, (first, *others) = self._loop.project, self._loop.tagsets
        found = []
        for word in words:
            counts = Counter[tuple[int, ...]]()
            if others or not first.has_tagset:
                _, tags = self.occurrences(word)
                counts.update(
                    map(tuple, tags.T[:: tags.shape[1] // _MOST_OCCURRENCES + 1].tolist())
                )
            given = [analysis for analysis, _ in counts.most_common()]
            analyses = map(project.analysis, [*given, *project.lexicon.analyses_of(word)])
            found.append(list(dict.fromkeys(analyses)))
        return found

    def features(self) -> FeatureIndex:
        """Of a project that has that layer. Imported features count too."""
        self._caught_up()
        project = self._loop.project
        if self._features is None:
            shown = np.where(project.tags == NO_TAG, project.imported, project.tags)
            self._features, self._counted = FeatureIndex(self._feature_counts(shown)), {}
        for sentence, tags in self._loop.changes.items():
            if self._counted.get(sentence) is not tags:
                self._counted[sentence] = tags
                for (pos, feats), n in self._feature_counts(tags).items():
                    self._features.add(pos, feats, n)
        return self._features

    def _feature_counts(self, tags: _Tags) -> dict[tuple[str | None, str], int]:
        layers, tagsets = list(self._loop.tagsets), self._loop.tagsets
        feats, speech = tags[layers.index(Layer.FEATS)].astype(np.int64), layer_of_speech(layers)
        names = (None, *(tagsets[speech] if speech else ()))
        codes = feats * len(names) + (tags[layers.index(speech)] + 1 if speech else 0)
        codes, counts = np.unique(codes[feats != NO_TAG], return_counts=True)
        return {
            (names[code % len(names)], tagsets[Layer.FEATS].names[code // len(names)]): n
            for code, n in zip(codes.tolist(), counts.tolist(), strict=True)
        }

    def _caught_up(self) -> "_Index":
        loop, project = self._loop, self._loop.project
        if self._index is None or self._index.text is not project.text:
            self._index, self._features = _Index(project.text, project.tags, project.tagged), None
        if self._index.revision != loop.revision:
            self._index.take_changes(loop)
        return self._index


class _Index:
    """Only the annotated word types are in it, so a large pool costs little."""

    def __init__(self, text: Text, tags: _Tags, tagged: Words) -> None:
        self.text, self.revision, self._tags = text, -1, tags
        self._loaded = tagged[np.argsort(text.types[tagged], kind="stable")]
        self._starts = np.searchsorted(text.types[self._loaded], np.arange(len(text.forms) + 1))
        self._is_changed = np.zeros(text.n_words, np.bool_)
        self._changed, self._changed_tags = tagged[:0], tags[:, :0]
        self._changed_types = text.types[:0]
        self._types_of: dict[str, list[int]] = {}
        self._is_named = np.zeros(len(text.forms), np.bool_)
        self._name(np.flatnonzero(np.diff(self._starts)))

    def take_changes(self, loop: LearningLoop) -> None:
        self.revision, words = loop.revision, self.text.word_indices(list(loop.changes))
        tags = np.concatenate([self._tags[:, :0], *loop.changes.values()], axis=1)
        self._is_changed[words], has_tags = True, (tags != NO_TAG).any(axis=0)
        self._changed, self._changed_tags = words[has_tags], tags[:, has_tags]
        self._changed_types = self.text.types[self._changed]
        self._name(np.unique(self._changed_types[~self._is_named[self._changed_types]]))

    def occurrences(self, word: str) -> tuple[Words, _Tags]:
        words, tags = [self._changed[:0]], [self._tags[:, :0]]
        for word_type in self._types_of.get(folded(word), ()):
            loaded = self._loaded[self._starts[word_type] : self._starts[word_type + 1]]
            kept, is_alike = loaded[~self._is_changed[loaded]], self._changed_types == word_type
            words += kept, self._changed[is_alike]
            tags += self._tags[:, kept], self._changed_tags[:, is_alike]
        order = np.argsort(found := np.concatenate(words), kind="stable")
        return found[order], np.concatenate(tags, axis=1)[:, order]

    def _name(self, types: NDArray[np.integer]) -> None:
        for word_type in types.tolist():
            self._types_of.setdefault(folded(self.text.forms[word_type]), []).append(word_type)
        self._is_named[types] = True
