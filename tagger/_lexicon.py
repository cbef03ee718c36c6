"""What a text says of its words without a single tag.

Words that keep the same company tend to take the same tags. Each word that
occurs twice gets a short vector, from the principal components of its neighbours and its ending.
Any other word, in this text or another, gets the mean vector of the words that end as it does.
"""

from typing import Any, Final, NamedTuple

import numpy as np

from tagger._arrays import Floats, Ids, Keys, Offsets
from tagger._attributes import CAPITAL_FIRST, CASE, KINDS, LOWER, MISSING, SMALL_FIRST, SUFFIX

_Sparse = Any

DIMENSIONS: Final = 32
_MOST_WORDS: Final = 50_000
_MARKERS: Final = 150
"""So many of the commonest words count as themselves when they are a neighbour."""
_SPELLING: Final = (SUFFIX, SUFFIX + 1, SUFFIX + 2, KINDS)
_SMALL_SHARES: Final = (0.02, 0.3, 0.7, 0.98)
_CASE_UNKNOWN: Final = 1


class _Vectors(NamedTuple):
    """By key, in rising order. A last row of zeros is for any other key."""

    keys: Keys
    rows: Floats

    def row_of(self, keys: Keys) -> Offsets:
        places = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, MISSING)[places] == keys, places, len(self.keys))


class Lexicon(NamedTuple):
    words: _Vectors
    cases: Keys
    """For each of the words, a grade of how often it begins with a small letter."""
    spellings: tuple[_Vectors, ...]

    def look_up(self, attributes: Keys) -> tuple[Keys, Floats]:
        """The attributes of some word types with CASE filled in, and their vectors."""
        rows, completed = self.words.row_of(attributes[:, LOWER]), attributes.copy()
        completed[:, CASE] = attributes[:, KINDS] << np.uint64(8) | self.cases[rows]
        vectors, unknown = self.words.rows[rows], np.flatnonzero(rows == len(self.words.keys))
        vectors[unknown] = _by_spelling(self.spellings, attributes[unknown])
        return completed, vectors


def learn_lexicon(attributes: Keys, types: Ids, offsets: Offsets) -> Lexicon:
    """From the attributes of word types, the last of which stands for the edge of a sentence."""
    type_counts = np.bincount(types, minlength=len(attributes))
    keys, word_of = np.unique(attributes[:, LOWER], return_inverse=True)
    all_counts = np.bincount(word_of, type_counts)
    commonest = np.argsort(-all_counts, kind="stable")[:_MOST_WORDS]
    chosen = np.sort(commonest[all_counts[commonest] > 1])
    # From here on a word is a row. The types of no chosen word share one, past the last.
    row_of = _Vectors(keys[chosen], np.empty(0, np.float32)).row_of(attributes[:, LOWER])
    counts = all_counts[chosen].astype(np.float32)
    usual_type = np.zeros(len(keys), np.int64)
    by_count = np.argsort(type_counts, kind="stable")
    usual_type[word_of[by_count]] = by_count
    spelt = attributes[usual_type[chosen]]

    running = np.insert(types, offsets, len(attributes) - 1)
    vectors = _distributional_vectors(attributes, running, row_of, counts, spelt)
    spellings = tuple(_mean_by_key(spelt[:, attribute], vectors) for attribute in _SPELLING)
    own_share = (counts / (counts + 1))[:, None]
    vectors = _unit(own_share * vectors + (1 - own_share) * _by_spelling(spellings, spelt))
    cases = _cases(attributes, running, row_of, len(chosen))
    return Lexicon(_with_blank(keys[chosen], vectors), cases, spellings)


def _distributional_vectors(
    attributes: Keys, running: Ids, row_of: Offsets, counts: Floats, spelt: Keys
) -> Floats:
    """In two rounds: the second also knows a word by the vectors of its neighbours."""
    from scipy import sparse

    n_words = len(counts)
    if n_words < 2:
        return np.zeros((n_words, DIMENSIONS), np.float32)
    pairs = _tally(running[:-1], running[1:], (len(attributes), len(attributes)))
    words = _indicators(row_of, n_words + 1)[:, :n_words]
    classes = _indicators(_neighbour_classes(attributes, row_of, counts))
    sides = [(words.T @ side).tocsr() for side in (pairs.T, pairs)]
    trust = counts / (counts + 2)
    spelling = sparse.hstack([_shared_keys(spelt[:, attribute]) for attribute in _SPELLING])
    profiles = sparse.hstack(
        [
            *(_weighed(_damped(side @ classes), 0.25, trust) for side in sides),
            _weighed(spelling, 0.125, np.float32(0.5)),
        ],
        format="csr",
    )
    emphasis = counts**0.2
    first = _principal(profiles, np.empty((n_words, 0), np.float32), emphasis)
    company = [
        0.7 * trust[:, None] * _unit(_damped(side @ words) @ first[:, :24]) for side in sides
    ]
    return _principal(profiles, np.hstack(company), emphasis)


def _neighbour_classes(attributes: Keys, row_of: Offsets, counts: Floats) -> Offsets:
    """A common word is its own class. Others go by last letter, or by any unusual characters."""
    is_marker = np.zeros(len(counts) + 1, np.bool_)
    is_marker[np.argsort(-counts, kind="stable")[:_MARKERS]] = True
    kinds, frequencies = np.unique(attributes[:, KINDS], return_counts=True)
    is_plain = attributes[:, KINDS] == kinds[frequencies.argmax()]
    keys = np.where(is_plain, attributes[:, SUFFIX], attributes[:, KINDS])
    by_spelling = len(is_marker) + np.unique(keys, return_inverse=True)[1]
    return np.unique(np.where(is_marker[row_of], row_of, by_spelling), return_inverse=True)[1]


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


def _principal(sparse_part: _Sparse, dense_part: Floats, emphasis: Floats) -> Floats:
    """Rows in their leading components, by subspace iteration.

    The very first component is left out, since it is little more than the mean.
    """
    cut, weights = sparse_part.shape[1], emphasis[:, None]
    random = np.random.default_rng(0)
    projected = random.standard_normal((len(emphasis), DIMENSIONS + 8), np.float32)
    for _ in range(3):
        weighted = weights**2 * projected
        basis = np.vstack([sparse_part.T @ weighted, dense_part.T @ weighted])
        lengths, axes = _axes(basis)
        basis = basis @ (axes * np.where(lengths > 1e-4 * lengths[0], 1 / (lengths + 1e-20), 0))
        projected = sparse_part @ basis[:cut] + dense_part @ basis[cut:]
    return _unit(projected @ _axes(weights * projected)[1][:, 1 : DIMENSIONS + 1])


def _axes(matrix: Floats) -> tuple[Floats, Floats]:
    """Its singular values, largest first, and its right singular vectors."""
    precise = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    return np.sqrt(np.abs(squares[::-1])).astype(np.float32), axes[:, ::-1].astype(np.float32)


def _tally(rows: Any, columns: Any, shape: tuple[int, int]) -> _Sparse:
    from scipy import sparse

    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _indicators(columns: Offsets, width: int = 0) -> _Sparse:
    shape = len(columns), width or int(columns.max(initial=0)) + 1
    return _tally(np.arange(len(columns)), columns, shape)


def _shared_keys(keys: Keys) -> _Sparse:
    distinct, columns, uses = np.unique(keys, return_inverse=True, return_counts=True)
    return _indicators(columns)[:, np.flatnonzero((uses > 2) & (distinct != MISSING))]


def _damped(counts: _Sparse) -> _Sparse:
    counts.data = 1 + np.log(counts.data)
    return counts


def _weighed(matrix: _Sparse, rarity: float, lengths: Floats | np.float32) -> _Sparse:
    """With common columns played down by the power `rarity`, and rows of the given lengths."""
    matrix = matrix.tocsr()
    matrix.data *= ((matrix.sum(axis=0) + 5) ** -rarity)[matrix.indices]
    norms = np.sqrt(np.maximum(matrix.power(2).sum(axis=1), 1e-12))
    matrix.data *= np.repeat(lengths / norms, np.diff(matrix.indptr))
    return matrix


def _mean_by_key(keys: Keys, vectors: Floats) -> _Vectors:
    """Shrunk towards zero where few words have the key."""
    distinct, columns, uses = np.unique(keys, return_inverse=True, return_counts=True)
    sums = _tally(columns, np.arange(len(keys)), (len(distinct), len(keys))) @ vectors
    real = distinct != MISSING
    return _with_blank(distinct[real], (sums / (uses[:, None] + 3))[real])


def _by_spelling(spellings: tuple[_Vectors, ...], attributes: Keys) -> Floats:
    sums = np.zeros((len(attributes), DIMENSIONS), np.float32)
    for means, attribute in zip(spellings, _SPELLING, strict=True):
        sums += means.rows[means.row_of(attributes[:, attribute])]
    return _unit(sums)


def _with_blank(keys: Keys, rows: Floats) -> _Vectors:
    return _Vectors(keys, np.vstack([rows, np.zeros((1, DIMENSIONS))], dtype=np.float32))


def _unit(rows: Floats) -> Floats:
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    unit: Floats = rows / np.maximum(norms, 1e-6)[:, None]
    return unit
