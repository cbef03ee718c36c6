"""64-bit keys, and a table that numbers them.

A feature is known by its key alone, so a model needs no vocabulary and can tag any text. The
chance that any two of ten million features share a key is three in a million.
"""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Ids, Keys
from tagger._compiler import allocating_step, step
from tagger._lanes import prefetch

ABSENT: Final = -1
_GOLDEN_RATIO: Final = np.uint64(0x9E3779B97F4A7C15)


@step
def mix(key: np.uint64, value: np.uint64) -> np.uint64:
    """The key of whatever `key` stands for, followed by `value`."""
    mixed = (key * _GOLDEN_RATIO + value + np.uint64(1)) * _GOLDEN_RATIO
    return mixed ^ (mixed >> np.uint64(32))


class KeyTable(NamedTuple):
    """Open addressing with linear probing. The size is a power of two, and never full."""

    keys: Keys
    """Zero in an empty slot."""
    numbers: Ids
    """The number of the key in each slot, or ABSENT."""


@allocating_step
def empty_table(size: int) -> KeyTable:
    return KeyTable(np.zeros(size, np.uint64), np.full(size, ABSENT, np.int32))


@step
def slot_of(table: KeyTable, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = np.uint64(len(table.keys) - 1)
    slot = key & mask
    # Neither empty nor the key. As one test, it spares a branch that could not be predicted.
    while min(table.keys[slot], table.keys[slot] ^ key):
        slot = (slot + np.uint64(1)) & mask
    return slot


@step
def number_of(table: KeyTable, key: np.uint64) -> int:
    """ABSENT if the table lacks the key."""
    return int(table.numbers[slot_of(table, key)])


@step
def expect_key(table: KeyTable, key: np.uint64) -> None:
    prefetch(table.numbers, key & np.uint64(len(table.keys) - 1))
    prefetch(table.keys, key & np.uint64(len(table.keys) - 1))


@allocating_step
def doubled(table: KeyTable) -> KeyTable:
    larger = empty_table(2 * len(table.keys))
    for old in range(len(table.keys)):
        if table.numbers[old] != ABSENT:
            new = slot_of(larger, table.keys[old])
            larger.keys[new] = table.keys[old]
            larger.numbers[new] = table.numbers[old]
    return larger


def table_of(keys: Keys, first_number: int) -> KeyTable:
    """Of distinct keys, numbered in order. It takes no longer if they all want one slot."""
    size = 1 << (2 * len(keys)).bit_length()
    homes = (keys & np.uint64(size - 1)).astype(np.int64)
    order, ranks = np.argsort(homes, kind="stable"), np.arange(len(keys))
    # Each takes its own slot, or else the one after the last that was taken.
    slots = np.maximum.accumulate(homes[order] - ranks) + ranks
    is_free, wraps = np.ones(size, np.bool_), slots >= size
    is_free[slots[~wraps]] = False
    slots[wraps] = np.flatnonzero(is_free)[: np.count_nonzero(wraps)]
    table = empty_table(size)
    table.keys[slots], table.numbers[slots] = keys[order], first_number + order
    return table
