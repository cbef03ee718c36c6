"""Sentences as arrays of word types."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger._arrays import Ids, Keys, Offsets
from tagger._attributes import describe
from tagger._features import Words


class _Vocabulary:
    """The word types that a text shares with every selection from it."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = forms

    @cached_property
    def attributes(self) -> Keys:
        # Lazy, so that building a text compiles nothing and is cheap on any thread.
        return describe(self.forms)


class Text:
    """Immutable sentences, made by `from_sentences`.

    Spellings that Unicode holds canonically equivalent are one word type.

    Attributes:
        types: The word type of each word, sentence after sentence.
        offsets: Sentence s is words `offsets[s]` up to `offsets[s + 1]`.
        lengths: The number of words in each sentence.
    """

    def __init__(self, vocabulary: _Vocabulary, types: Ids, lengths: ArrayLike) -> None:
        self._vocabulary = vocabulary
        self.types = types
        self.lengths: Offsets = np.array(lengths, np.int64)
        self.offsets: Offsets = np.concatenate([[0], np.cumsum(self.lengths)])

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        spellings: defaultdict[str, int] = defaultdict(count().__next__)
        words: list[int] = []
        lengths = []
        for sentence in sentences:
            if isinstance(sentence, str):
                raise TypeError("a sentence is a sequence of words, not a string")
            words += map(spellings.__getitem__, sentence)
            lengths.append(len(sentence))
        forms: defaultdict[str, int] = defaultdict(count().__next__)
        type_of = [forms[unicodedata.normalize("NFC", spelling)] for spelling in spellings]
        types = np.array(type_of, np.int32)[np.array(words, np.int32)]
        return cls(_Vocabulary(list(forms)), types, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def n_words(self) -> int:
        return len(self.types)

    def span(self, sentence: int) -> slice:
        """Where a sentence lies in any array that has a value for each word."""
        return slice(int(self.offsets[sentence]), int(self.offsets[sentence + 1]))

    def word_indices(self, sentences: ArrayLike) -> Offsets:
        """Where some sentences lie in any array that has a value for each word."""
        chosen = np.asarray(sentences, np.int64)
        lengths = self.lengths[chosen]
        shifts = self.offsets[:-1][chosen] - (np.cumsum(lengths) - lengths)
        indices: Offsets = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return indices

    def select(self, sentences: ArrayLike) -> Self:
        """Some of the sentences, in the order given, with the same word types."""
        chosen = np.asarray(sentences, np.int64)
        types = self.types[self.word_indices(chosen)]
        return type(self)(self._vocabulary, types, self.lengths[chosen])

    def sum_by_sentence(self, values: ArrayLike) -> NDArray[np.float64]:
        """Each sentence's sum of `values`, which has one for each word."""
        sums = np.zeros(len(self))
        filled = self.lengths > 0
        sums[filled] = np.add.reduceat(np.asarray(values, np.float64), self.offsets[:-1][filled])
        return sums

    def _for_kernels(self) -> Words:
        return Words(self._vocabulary.attributes, self.types, self.offsets)
