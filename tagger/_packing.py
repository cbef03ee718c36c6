"""Weights as a file holds them: with no zeros, no padding and no empty slots."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Floats, Ids, Keys, Offsets, Weights
from tagger._features import N_REAL_VALUED
from tagger._hashing import ABSENT, KeyTable, table_of
from tagger._labels import Labels

_LONGEST_RUN: Final = 1000
"""Of filled slots. In a table that is at most half full, hashed keys never come near it."""


class Packed(NamedTuple):
    """A row for each real-valued feature, and then one for each key."""

    keys: Keys
    """In rising order. Training numbers them as they occur, which would give away the text's."""
    lengths: Offsets
    labels: Ids
    """Rising within a row. The tags are numbered first, and then their parts."""
    values: Floats


def places_of(labels: Labels) -> Ids:
    """Where each tag, and then each part, lies in a padded row."""
    parts = np.arange(labels.tag_width, labels.parts.max(initial=0) + 1)
    return np.concatenate([np.arange(labels.n_tags), parts]).astype(np.int32)


def pack_weights(table: KeyTable, weights: Weights, labels: Labels) -> Packed:
    from scipy import sparse

    slots = np.flatnonzero(table.numbers != ABSENT)
    slots = slots[np.argsort(table.keys[slots])]
    shape = len(weights.starts) - 1, len(labels.blank)
    matrix = sparse.csr_array((weights.values, weights.labels, weights.starts), shape)
    rows = matrix[np.r_[:N_REAL_VALUED, table.numbers[slots]]][:, places_of(labels)]
    rows.eliminate_zeros()
    rows.sort_indices()
    of_vectors, of_keys = np.split(np.diff(rows.indptr), [N_REAL_VALUED])
    lengths = np.r_[of_vectors, of_keys[of_keys > 0]]
    return Packed(table.keys[slots[of_keys > 0]], lengths, rows.indices, rows.data)


def unpack_weights(packed: Packed, labels: Labels) -> tuple[KeyTable, Weights]:
    """As in training, a row that is at least half full is made full."""
    width, lengths, places = len(labels.blank), packed.lengths, places_of(labels)[packed.labels]
    is_full = 2 * lengths >= width
    is_full[:N_REAL_VALUED] = True
    sizes = np.where(is_full, width, lengths)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    within = np.where(np.repeat(is_full, lengths), places, _ranks_in_rows(lengths))
    at = np.repeat(starts[:-1], lengths) + within
    weights = Weights(starts, _ranks_in_rows(sizes), np.zeros(starts[-1], np.float32))
    weights.labels[at], weights.values[at] = places, packed.values
    return table_of(packed.keys, N_REAL_VALUED), weights


def rise_in_each_row(packed: Packed) -> bool:
    rises = np.diff(packed.labels, prepend=-1) > 0
    return bool((rises | (_ranks_in_rows(packed.lengths) == 0)).all())


def is_evenly_filled(table: KeyTable) -> bool:
    """If not, each look-up could take a pass over the table."""
    empty = np.flatnonzero(table.numbers == ABSENT)
    return bool(np.diff(empty, append=empty[0] + len(table.keys)).max() <= _LONGEST_RUN)


def _ranks_in_rows(lengths: Offsets) -> Ids:
    firsts = np.repeat(np.cumsum(lengths) - lengths, lengths)
    return (np.arange(len(firsts)) - firsts).astype(np.int32)
