"""What can be seen in a word by itself, worked out once for each word type.

Nothing here knows a language or a script: only Unicode's general categories.
"""

import unicodedata
from collections.abc import Sequence
from typing import Final

import numpy as np

from tagger._arrays import Ids, Keys, Offsets
from tagger._compiler import kernel, step
from tagger._hashing import mix

FORM: Final = 0
LOWER: Final = 1
SHAPE: Final = 2
"""Runs of capitals, small letters, caseless letters and digits; other characters as they are."""
KINDS: Final = 3
"""Which of those occur, and whether a dash does."""
CASE: Final = 4
"""That of its first letter, until a `Vocabulary` puts its usual case and its KINDS here."""
ANY: Final = 5
"""The same for every word."""
LENGTH: Final = 6
N_PREFIXES: Final = 6
N_SUFFIXES: Final = 5
N_STEMS: Final = 2
PREFIX: Final = 7
"""The prefix of n characters is attribute PREFIX + n - 1, and so for SUFFIX."""
SUFFIX: Final = PREFIX + N_PREFIXES
STEM: Final = SUFFIX + N_SUFFIXES
"""All but the last n characters is attribute STEM + n - 1."""
N_ATTRIBUTES: Final = STEM + N_STEMS

MISSING: Final = np.uint64(0)
"""In place of an affix that is longer than its word."""
_NO_WORD: Final = np.uint64(2**64 - 1)

_CAPITAL, _SMALL, _CASELESS, _DIGIT, _DASH, _OTHER, _MARK = range(7)
_KIND_OF_CATEGORY: Final = {
    **dict.fromkeys(["Lu", "Lt"], _CAPITAL),
    "Ll": _SMALL,
    **dict.fromkeys(["Lo", "Lm"], _CASELESS),
    **dict.fromkeys(["Nd", "Nl", "No"], _DIGIT),
    "Pd": _DASH,
    **dict.fromkeys(["Mn", "Mc", "Me", "Cf"], _MARK),
}
_LONG_WORD: Final = 12
CAPITAL_FIRST: Final = 1 + _CAPITAL
SMALL_FIRST: Final = 1 + _SMALL


def describe(forms: Sequence[str]) -> Keys:
    """A row of keys for each form, and a last row for the edge of a sentence."""
    attributes = np.full((len(forms) + 1, N_ATTRIBUTES), MISSING)
    attributes[:, ANY], attributes[-1] = 1, _NO_WORD
    characters, offsets = code_points(forms)
    _describe_spelling(characters, _kinds(characters), offsets, attributes)
    _describe_affixes(*code_points([form.casefold() for form in forms]), attributes)
    return attributes


def code_points(strings: Sequence[str]) -> tuple[Ids, Offsets]:
    joined = "".join(strings).encode("utf-32-le", "surrogatepass")
    offsets = np.cumsum([0, *map(len, strings)], dtype=np.int64)
    return np.frombuffer(joined, "<i4").astype(np.int32), offsets


def _kinds(characters: Ids) -> Ids:
    kinds = np.bincount(characters).astype(np.int32)
    for character in np.flatnonzero(kinds):
        kinds[character] = _KIND_OF_CATEGORY.get(unicodedata.category(chr(character)), _OTHER)
    return kinds[characters]


@step
def key_of(characters: Ids, start: int, stop: int) -> np.uint64:
    key = np.uint64(1)
    for at in range(start, stop):
        key = mix(key, np.uint64(characters[at]))
    return key


@kernel
def _describe_spelling(characters: Ids, kinds: Ids, offsets: Offsets, attributes: Keys) -> None:
    for form in range(len(offsets) - 1):
        start, stop = offsets[form], offsets[form + 1]
        shape, last_symbol, kinds_seen, length = np.uint64(1), -1, 0, 0
        for at in range(start, stop):
            kind = kinds[at]
            if kind == _MARK:
                continue
            symbol = kind if kind < _OTHER else _OTHER + characters[at]
            if symbol != last_symbol:
                shape, last_symbol = mix(shape, np.uint64(symbol)), symbol
            kinds_seen |= 1 << kind
            length += 1
        attributes[form, FORM] = key_of(characters, start, stop)
        attributes[form, SHAPE] = shape
        attributes[form, KINDS] = 1 + kinds_seen
        attributes[form, LENGTH] = 1 + min(length, _LONG_WORD)
        attributes[form, CASE] = 1 + (kinds[start] if stop > start else _OTHER)


@kernel
def _describe_affixes(characters: Ids, offsets: Offsets, attributes: Keys) -> None:
    for form in range(len(offsets) - 1):
        start, stop = offsets[form], offsets[form + 1]
        attributes[form, LOWER] = key_of(characters, start, stop)
        for n in range(min(N_PREFIXES, stop - start)):
            attributes[form, PREFIX + n] = key_of(characters, start, start + n + 1)
        for n in range(min(N_SUFFIXES, stop - start)):
            attributes[form, SUFFIX + n] = key_of(characters, stop - n - 1, stop)
        for n in range(min(N_STEMS, stop - start - 2)):
            attributes[form, STEM + n] = key_of(characters, start, stop - n - 1)
