"""Each analysis that a form has had, and how often."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Ids, Keys, Offsets
from tagger._hashing import mix
from tagger._layers.spelling import Spellings, keys_of, spell, without
from tagger._text import Text

EXACT, LOWER, BARE, BARE_START, BARE_END, SHORT_STEM, LONG_STEM = range(7)
"""The keys of a form. All after the first two are of its letters alone, without case or marks."""
_BARE_PIECES: Final = ((0, 0), (2, 0), (0, 2), (4, 0), (6, 0))


class Forms(NamedTuple):
    """Distinct word forms."""

    spellings: Spellings
    keys: Keys


class Lexicon(NamedTuple):
    """The last three have a row for each distinct pair of a form and an analysis."""

    strings: Sequence[str]
    forms: Forms
    form_of: Ids
    analyses: Ids
    """A value or NO_TAG for each layer."""
    counts: Ids


def describe_forms(strings: Sequence[str]) -> Forms:
    spellings = spell(strings)
    bare = without(spellings, spellings.is_mark)
    keys = [
        keys_of(spellings.characters, spellings.offsets, 0, 0),
        keys_of(spellings.lower, spellings.offsets, 0, 0),
        *(keys_of(bare.lower, bare.offsets, *piece) for piece in _BARE_PIECES),
    ]
    return Forms(spellings, np.column_stack(keys))


def distinct_forms(text: Text) -> tuple[list[str], Ids]:
    """Those of a text, and which of them each word has."""
    distinct, form_of = np.unique(text.types, return_inverse=True)
    return list(map(text.forms.__getitem__, distinct.tolist())), form_of.astype(np.int32)


def lexicon_of(text: Text, tags: Ids) -> Lexicon:
    strings, form_of = distinct_forms(text)
    words = np.flatnonzero((tags != NO_TAG).any(axis=0))
    keys = joint_keys([form_of[words], *tags[:, words]], len(words))
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    analyses, forms = np.ascontiguousarray(tags[:, words[firsts]].T), describe_forms(strings)
    return Lexicon(strings, forms, form_of[words[firsts]], analyses, counts.astype(np.int32))


def joint_keys(columns: Sequence[Ids | Offsets | Keys], length: int) -> Keys:
    """A key for each row of some columns, as `mix` makes it from 1 in a kernel."""
    keys: Keys = np.ones(length, np.uint64)
    for column in columns:
        keys = mix(keys, column.astype(np.uint64))  # type: ignore[arg-type, assignment]
    return keys
