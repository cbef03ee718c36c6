"""Counts by key, as kernels read them."""

from typing import NamedTuple

import numpy as np

from tagger._arrays import Ids, Keys, Offsets
from tagger._compiler import step
from tagger._hashing import ABSENT, KeyTable, number_of, table_of


class Index(NamedTuple):
    """For each key some items, the commonest first."""

    table: KeyTable
    starts: Offsets
    items: Ids
    counts: Ids


def index_of(keys: Keys, items: Ids | Offsets, counts: Ids) -> Index:
    """From triples, whose counts are added up."""
    distinct, groups = np.unique(keys, return_inverse=True)
    n_items = int(items.max(initial=0)) + 1
    pairs, pair_of = np.unique(groups * n_items + items, return_inverse=True)
    sums = np.bincount(pair_of, counts, len(pairs)).astype(np.int32)
    order = np.lexsort((-sums, pairs // n_items))
    starts = np.searchsorted(pairs, np.arange(len(distinct) + 1) * n_items)
    sorted_items = (pairs[order] % n_items).astype(np.int32)
    return Index(table_of(distinct, 0), starts, sorted_items, sums[order])


@step
def span_of(index: Index, key: np.uint64) -> tuple[int, int]:
    """Where a key's items lie. It is empty for an unknown key."""
    group = number_of(index.table, key)
    if group == ABSENT:
        return 0, 0
    return index.starts[group], index.starts[group + 1]
