"""Feature templates, after Toutanova and Manning (2000).

A word's *context* features read the words around it, and its *history* features the two tags
before it. Both come out as keys; no feature is ever a string.
"""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Ids, Keys, Offsets
from tagger._attributes import (
    FORM,
    KINDS,
    LENGTH,
    LOWER,
    MISSING,
    N_PREFIXES,
    N_SUFFIXES,
    PREFIX,
    SHAPE,
    SUFFIX,
)
from tagger._compiler import step
from tagger._hashing import mix

# A template joins attributes of words, each given as (offset from the word, attribute).
_TEMPLATES: Final[list[list[tuple[int, int]]]] = [
    [],
    [(0, FORM)],
    [(0, LOWER)],
    [(0, SHAPE)],
    [(0, KINDS)],
    [(0, LENGTH)],
    *([(0, PREFIX + n)] for n in range(N_PREFIXES)),
    *([(0, SUFFIX + n)] for n in range(N_SUFFIXES)),
    *([(offset, LOWER)] for offset in (-2, -1, 1, 2)),
    [(-1, SUFFIX + 1)],
    [(1, SUFFIX + 1)],
    [(1, SUFFIX + 2)],
    [(-1, SHAPE), (0, SHAPE)],
    [(0, SHAPE), (1, SHAPE)],
    [(-1, LOWER), (0, LOWER)],
    [(0, LOWER), (1, LOWER)],
    [(0, LOWER), (1, SUFFIX)],
    [(0, LOWER), (1, SHAPE)],
    [(-1, KINDS), (0, KINDS), (1, KINDS)],
    [(-2, KINDS), (0, KINDS), (2, KINDS)],
]
_PARTS: Final = np.array([part for template in _TEMPLATES for part in template])
_FIRST_PART: Final = np.cumsum([0, *map(len, _TEMPLATES)])

N_CONTEXT: Final = len(_TEMPLATES)
N_OWN: Final = sum(all(offset == 0 for offset, _ in template) for template in _TEMPLATES)
"""The first so many templates read only the word itself."""
N_HISTORY: Final = 5
BOUNDARY: Final = -2
"""The tag before a sentence's first word."""
_NO_WORD: Final = np.uint64(2**64 - 1)


class Words(NamedTuple):
    """A `Text`, as kernels read it."""

    attributes: Keys
    types: Ids
    offsets: Offsets


@step
def _seed(template: int) -> np.uint64:
    return np.uint64(template + 1)


@step
def _join(key: np.uint64, value: np.uint64) -> np.uint64:
    return MISSING if key == MISSING or value == MISSING else mix(key, value)


@step
def _tag_value(tag: int) -> np.uint64:
    return MISSING if tag == NO_TAG else np.uint64(tag - BOUNDARY + 1)


@step
def context_keys(words: Words, sentence: int, word: int, first: int, keys: Keys) -> None:
    """Fill `keys[first:N_CONTEXT]`, with MISSING where a template does not apply."""
    start, stop = words.offsets[sentence], words.offsets[sentence + 1]
    for template in range(first, N_CONTEXT):
        key = _seed(template)
        for part in range(_FIRST_PART[template], _FIRST_PART[template + 1]):
            at, attribute = word + _PARTS[part, 0], _PARTS[part, 1]
            value = words.attributes[words.types[at], attribute] if start <= at < stop else _NO_WORD
            key = _join(key, value)
        keys[template] = key


@step
def history_keys(words: Words, word: int, second_last: int, last: int, keys: Keys) -> None:
    """Fill `keys[:N_HISTORY]`, with MISSING where a feature needs a tag that is not known."""
    after_last, after_second_last = _tag_value(last), _tag_value(second_last)
    lower = words.attributes[words.types[word], LOWER]
    shape = words.attributes[words.types[word], SHAPE]
    keys[0] = _join(_seed(N_CONTEXT), after_last)
    keys[1] = _join(_seed(N_CONTEXT + 1), after_second_last)
    keys[2] = _join(_join(_seed(N_CONTEXT + 2), after_last), after_second_last)
    keys[3] = _join(_join(_seed(N_CONTEXT + 3), after_last), lower)
    keys[4] = _join(_join(_seed(N_CONTEXT + 4), after_last), shape)


@step
def tag_before(tags: Ids, start: int, word: int, distance: int) -> int:
    """The tag at `distance` before a word, in the sentence that begins at word `start`."""
    return tags[word - distance] if word - distance >= start else BOUNDARY
