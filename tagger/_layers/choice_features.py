"""The features by which a tag, or a set of features, is chosen.

Those of the *context* read the words around, the values that those words seem to have, and a
relative of the word. The *given* ones read the word's own values in the layers before.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids, Keys
from tagger._attributes import ANY, CASE, FORM, LOWER, MISSING, PREFIX, SHAPE, STEM, SUFFIX
from tagger._compiler import step
from tagger._features import BOUNDARY, REACH, Words, fill_window
from tagger._hashing import ABSENT, mix
from tagger._layers.beam import given_key

N_CLUES: Final = 5
"""Of a form: its bare letters, their start and their end, and two grounds for its relative."""
_OWN: Final = [
    *((attribute, 1) for attribute in (LOWER, FORM, SHAPE, CASE, ANY)),
    *((PREFIX + n, 0.8) for n in range(6)),
    *((SUFFIX + n, 1.5) for n in range(5)),
    (STEM, 0.8),
    (STEM + 1, 0.8),
]
"""Attributes of the word, each with its pace of learning."""
_AROUND: Final = np.array(
    [
        (-2, LOWER),
        (-1, LOWER),
        (1, LOWER),
        (2, LOWER),
        (-1, SUFFIX + 1),
        (1, SUFFIX + 1),
        (1, SUFFIX + 2),
    ]
)
_ATTRIBUTES: Final = np.array([attribute for attribute, _ in _OWN])
_N_PARTS: Final = 6
"""Of another word's value, so many are read."""
N_OWN: Final = len(_OWN) + 3 + 3 + _N_PARTS
"""The features that are the same wherever a form stands come first."""
N_CONTEXT: Final = N_OWN + len(_AROUND) + 2 + 7 + 2 * _N_PARTS
N_GIVEN: Final = 5
WORD_TEMPLATE: Final = 0


class Reading(NamedTuple):
    """A text, as the layers read it."""

    words: Words
    form_of: Ids
    """For each word, its row in the next two."""
    clues: Keys
    relatives: Ids
    """The analysis of another form of the same lemma, or NO_TAG."""
    around: Ids
    """By layer and word, the value that is known or that seems best so far."""


class Scheme(NamedTuple):
    """How the values of one layer are scored."""

    place: int
    """The layer's, in an analysis."""
    lead: int
    """That of the layer which is decoded first."""
    given: Ids
    later: Ids
    """Those of the layers before it, and of the layers of tags and features after it."""
    columns: Ids
    """For each value, the weights that add up to its score, and then ABSENT."""


def scheme_of(order: Sequence[int], turn: int, columns: Ids) -> Scheme:
    """`order` has the places of the layers as they are decoded."""
    places = np.array(order, np.int32)
    return Scheme(order[turn], order[0], places[:turn], places[turn + 1 :], columns)


def paces() -> Floats:
    by_template = np.full(N_CONTEXT + N_GIVEN, 0.6, np.float32)
    by_template[: len(_OWN)] = [pace for _, pace in _OWN]
    by_template[len(_OWN) : N_OWN] = by_template[N_CONTEXT:] = 1
    return by_template


@step
def _key(template: int, first: np.uint64, second: np.uint64) -> np.uint64:
    is_missing = (first == MISSING) | (second == MISSING)
    return MISSING if is_missing else mix(mix(np.uint64(template + 1), first), second)


@step
def _value(value: int) -> np.uint64:
    return MISSING if value == NO_TAG else np.uint64(value - BOUNDARY + 1)


@step
def _fill_parts(scheme: Scheme, value: int, first: int, keys: Keys) -> None:
    for n in range(_N_PARTS):
        has_part = 0 <= value < len(scheme.columns) and n < scheme.columns.shape[1]
        column = scheme.columns[value, n] if has_part else ABSENT
        keys[first + n] = _key(first, _value(column), np.uint64(1))


@step
def fill_own(scheme: Scheme, reading: Reading, word: int, keys: Keys) -> None:
    attributes, one = reading.words.attributes[reading.words.types[word]], np.uint64(1)
    clues, relative = reading.clues[reading.form_of[word]], reading.relatives[reading.form_of[word]]
    n = len(_ATTRIBUTES)
    for template in range(n):
        keys[template] = _key(template, attributes[_ATTRIBUTES[template]], one)
    for clue in range(3):
        keys[n + clue] = _key(n + clue, clues[clue], one)
    kin = _value(relative[scheme.lead])
    keys[n + 3] = _key(n + 3, kin, clues[3])
    keys[n + 4] = _key(n + 4, kin, clues[4])
    keys[n + 5] = _key(n + 5, kin, attributes[SUFFIX + 1])
    _fill_parts(scheme, relative[scheme.place], n + 6, keys)


@step
def _beside(reading: Reading, layer: int, sentence: int, word: int) -> int:
    is_inside = reading.words.offsets[sentence] <= word < reading.words.offsets[sentence + 1]
    return reading.around[layer, word] if is_inside else BOUNDARY


@step
def _usual(scheme: Scheme, reading: Reading, sentence: int, word: int) -> int:
    is_inside = word < reading.words.offsets[sentence + 1]
    return reading.relatives[reading.form_of[word], scheme.place] if is_inside else BOUNDARY


@step
def fill_around(
    scheme: Scheme, reading: Reading, sentence: int, word: int, window: Ids, keys: Keys
) -> None:
    fill_window(reading.words, sentence, word, window)
    attributes, one, n = reading.words.attributes, np.uint64(1), N_OWN
    for k in range(len(_AROUND)):
        keys[n + k] = _key(n + k, attributes[window[REACH + _AROUND[k, 0]], _AROUND[k, 1]], one)
    n, own = n + len(_AROUND), attributes[window[REACH]]
    keys[n] = _key(n, attributes[window[REACH - 1], LOWER], own[LOWER])
    keys[n + 1] = _key(n + 1, attributes[window[REACH + 1], LOWER], own[LOWER])
    before = _value(_beside(reading, scheme.lead, sentence, word - 1))
    after = _value(_beside(reading, scheme.lead, sentence, word + 1))
    keys[n + 2] = _key(n + 2, before, one)
    keys[n + 3] = _key(n + 3, after, one)
    keys[n + 4] = _key(n + 4, before, after)
    keys[n + 5] = _key(n + 5, before, own[LOWER])
    keys[n + 6] = _key(n + 6, after, own[LOWER])
    keys[n + 7] = _key(n + 7, before, _value(_beside(reading, scheme.lead, sentence, word - 2)))
    keys[n + 8] = _key(n + 8, after, _value(_beside(reading, scheme.lead, sentence, word + 2)))
    _fill_parts(scheme, _beside(reading, scheme.place, sentence, word - 1), n + 9, keys)
    _fill_parts(scheme, _usual(scheme, reading, sentence, word + 1), n + 9 + _N_PARTS, keys)


@step
def fill_given(scheme: Scheme, reading: Reading, word: int, analysis: Ids, keys: Keys) -> None:
    own, n = reading.words.attributes[reading.words.types[word]], N_CONTEXT
    tag = _value(analysis[scheme.lead]) if len(scheme.given) else MISSING
    keys[n] = _key(n, tag, given_key(analysis, scheme.given))
    keys[n + 1] = _key(n + 1, tag, own[LOWER])
    for k in range(3):
        keys[n + 2 + k] = _key(n + 2 + k, tag, own[SUFFIX + k])
