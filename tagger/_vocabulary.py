"""What a text says of its words without a single tag.

Words that keep the same company tend to take the same tags. Each word that
occurs twice gets a short vector, from the principal components of its neighbours and its ending.
Any other word, in this text or another, gets the mean vector of the words that end as it does.
"""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Floats, Ids, Keys, Offsets
from tagger._attributes import CAPITAL_FIRST, CASE, KINDS, LOWER, MISSING, SMALL_FIRST
from tagger._vectors import DIMENSIONS, SPELLING, distributional_vectors, tally, unit

_MOST_WORDS: Final = 50_000
_SMALL_SHARES: Final = (0.02, 0.3, 0.7, 0.98)
_CASE_UNKNOWN: Final = 1


class Vectors(NamedTuple):
    """By key, in rising order. A last row of zeros is for any other key."""

    keys: Keys
    rows: Floats

    def row_of(self, keys: Keys) -> Offsets:
        return places_in(self.keys, keys)


class Vocabulary(NamedTuple):
    words: Vectors
    cases: Keys
    """For each of the words, a grade of how often it begins with a small letter."""
    spellings: tuple[Vectors, ...]

    def look_up(self, attributes: Keys) -> tuple[Keys, Floats]:
        """The attributes of some word types with CASE filled in, and their vectors."""
        rows, completed = self.words.row_of(attributes[:, LOWER]), attributes.copy()
        completed[:, CASE] = attributes[:, KINDS] << np.uint64(8) | self.cases[rows]
        vectors, unknown = self.words.rows[rows], np.flatnonzero(rows == len(self.words.keys))
        vectors[unknown] = _by_spelling(self.spellings, attributes[unknown])
        return completed, vectors


def learn_vocabulary(attributes: Keys, types: Ids, offsets: Offsets) -> Vocabulary:
    """From the attributes of word types, the last of which stands for the edge of a sentence."""
    type_counts = np.bincount(types, minlength=len(attributes))
    keys, word_of = np.unique(attributes[:, LOWER], return_inverse=True)
    all_counts = np.bincount(word_of, type_counts)
    commonest = np.argsort(-all_counts, kind="stable")[:_MOST_WORDS]
    chosen = np.sort(commonest[all_counts[commonest] > 1])
    # From here on a word is a row. The types of no chosen word share one, past the last.
    row_of = places_in(keys[chosen], attributes[:, LOWER])
    counts = all_counts[chosen].astype(np.float32)
    usual_type = np.zeros(len(keys), np.int64)
    by_count = np.argsort(type_counts, kind="stable")
    usual_type[word_of[by_count]] = by_count
    spelt = attributes[usual_type[chosen]]

    running = np.insert(types, offsets, len(attributes) - 1)
    vectors = distributional_vectors(attributes, running, row_of, counts, spelt)
    spellings = tuple(_mean_by_key(spelt[:, attribute], vectors) for attribute in SPELLING)
    own_share = (counts / (counts + 1))[:, None]
    vectors = unit(own_share * vectors + (1 - own_share) * _by_spelling(spellings, spelt))
    cases = _cases(attributes, running, row_of, len(chosen))
    return Vocabulary(with_blank(keys[chosen], vectors), cases, spellings)


def places_in(rising: Keys, keys: Keys) -> Offsets:
    """Where each key lies among those of `rising`, or one past the last."""
    places = np.searchsorted(rising, keys)
    return np.where(np.append(rising, MISSING)[places] == keys, places, len(rising))


def _cases(attributes: Keys, running: Ids, row_of: Offsets, n_words: int) -> Keys:
    """A capital at the start of a sentence says nothing."""
    everywhere = np.bincount(running, minlength=len(attributes))
    opening = np.bincount(running[1:][running[:-1] == len(attributes) - 1], None, len(attributes))
    small, capital = (
        np.bincount(row_of, counts * (attributes[:, CASE] == initial), n_words + 1)
        for counts, initial in ((everywhere, SMALL_FIRST), (everywhere - opening, CAPITAL_FIRST))
    )
    grades = _CASE_UNKNOWN + 1 + np.digitize(small / np.maximum(small + capital, 1), _SMALL_SHARES)
    grades[small + capital < 2] = grades[-1] = _CASE_UNKNOWN
    return np.asarray(grades, np.uint64)


def _mean_by_key(keys: Keys, vectors: Floats) -> Vectors:
    """Shrunk towards zero where few words have the key."""
    distinct, columns, uses = np.unique(keys, return_inverse=True, return_counts=True)
    sums = tally(columns, np.arange(len(keys)), (len(distinct), len(keys))) @ vectors
    real = distinct != MISSING
    return with_blank(distinct[real], (sums / (uses[:, None] + 3))[real])


def _by_spelling(spellings: tuple[Vectors, ...], attributes: Keys) -> Floats:
    sums = np.zeros((len(attributes), DIMENSIONS), np.float32)
    for means, attribute in zip(spellings, SPELLING, strict=True):
        sums += means.rows[means.row_of(attributes[:, attribute])]
    return unit(sums)


def with_blank(keys: Keys, rows: Floats) -> Vectors:
    return Vectors(keys, np.vstack([rows, np.zeros((1, DIMENSIONS))], dtype=np.float32))
