"""Strings as arrays of decomposed characters, so that a mark is a character of its own."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import Ids, Keys, Offsets
from tagger._attributes import code_points, key_of
from tagger._compiler import kernel


class Spellings(NamedTuple):
    """String s is characters `offsets[s]` up to `offsets[s + 1]`."""

    characters: Ids
    lower: Ids
    """The same in lower case."""
    is_mark: NDArray[np.bool_]
    offsets: Offsets


def spell(strings: Iterable[str]) -> Spellings:
    characters, offsets = code_points(list(map(partial(unicodedata.normalize, "NFD"), strings)))
    distinct, places = np.unique(characters, return_inverse=True)
    letters = list(map(chr, distinct.tolist()))
    lower = np.array([ord(letter.lower()[0]) for letter in letters], np.int32)
    is_mark = np.array([unicodedata.category(letter)[0] == "M" for letter in letters], np.bool_)
    return Spellings(characters, lower[places], is_mark[places], offsets)


def without(spellings: Spellings, is_dropped: NDArray[np.bool_]) -> Spellings:
    characters, lower, is_mark, offsets = spellings
    n_dropped = np.concatenate([[0], np.cumsum(is_dropped)])
    kept = ~is_dropped
    return Spellings(characters[kept], lower[kept], is_mark[kept], offsets - n_dropped[offsets])


def string_of(characters: Ids) -> str:
    text = characters.astype("<i4").tobytes().decode("utf-32-le", "surrogatepass")
    return unicodedata.normalize("NFC", text)


@kernel
def keys_of(characters: Ids, offsets: Offsets, n_first: int, n_last: int) -> Keys:
    """Of each string, or of so many of its first or last characters where that is not 0."""
    keys = np.empty(len(offsets) - 1, np.uint64)
    for n in range(len(keys)):
        start, stop = offsets[n], offsets[n + 1]
        if n_first:
            stop = min(stop, start + n_first)
        if n_last:
            start = max(start, stop - n_last)
        keys[n] = key_of(characters, start, stop)
    return keys
