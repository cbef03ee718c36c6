"""Word vectors, as the principal components of each word's neighbours and spelling."""

from typing import Any, Final

import numpy as np

from tagger._arrays import Floats, Ids, Keys, Offsets
from tagger._attributes import KINDS, MISSING, SUFFIX

_Sparse = Any

DIMENSIONS: Final = 32
_MARKERS: Final = 150
"""So many of the commonest words count as themselves when they are a neighbour."""
SPELLING: Final = (SUFFIX, SUFFIX + 1, SUFFIX + 2, KINDS)


def distributional_vectors(
    attributes: Keys, running: Ids, row_of: Offsets, counts: Floats, spelt: Keys
) -> Floats:
    """In two rounds: the second also knows a word by the vectors of its neighbours."""
    from scipy import sparse

    n_words = len(counts)
    if n_words < 2:
        return np.zeros((n_words, DIMENSIONS), np.float32)
    pairs = tally(running[:-1], running[1:], (len(attributes), len(attributes)))
    words = _indicators(row_of, n_words + 1)[:, :n_words]
    classes = _indicators(_neighbour_classes(attributes, row_of, counts))
    sides = [(words.T @ side).tocsr() for side in (pairs.T, pairs)]
    trust = counts / (counts + 2)
    spelling = sparse.hstack([_shared_keys(spelt[:, attribute]) for attribute in SPELLING])
    profiles = sparse.hstack(
        [
            *(_weighed(_damped(side @ classes), 0.25, trust) for side in sides),
            _weighed(spelling, 0.125, np.float32(0.5)),
        ],
        format="csr",
    )
    emphasis = counts**0.2
    first = _principal(profiles, np.empty((n_words, 0), np.float32), emphasis)
    company = [0.7 * trust[:, None] * unit(_damped(side @ words) @ first[:, :24]) for side in sides]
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
    return unit(projected @ _axes(weights * projected)[1][:, 1 : DIMENSIONS + 1])


def _axes(matrix: Floats) -> tuple[Floats, Floats]:
    """Its singular values, largest first, and its right singular vectors."""
    precise = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    return np.sqrt(np.abs(squares[::-1])).astype(np.float32), axes[:, ::-1].astype(np.float32)


def tally(rows: Any, columns: Any, shape: tuple[int, int]) -> _Sparse:
    from scipy import sparse

    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _indicators(columns: Offsets, width: int = 0) -> _Sparse:
    shape = len(columns), width or int(columns.max(initial=0)) + 1
    return tally(np.arange(len(columns)), columns, shape)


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


def unit(rows: Floats) -> Floats:
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    scaled: Floats = rows / np.maximum(norms, 1e-6)[:, None]
    return scaled
