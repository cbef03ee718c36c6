"""From tagged words to numbered features, and to the weights that those need."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import NO_TAG, Ids, Offsets
from tagger._attributes import MISSING
from tagger._compiler import kernel
from tagger._features import N_CONTEXT, N_HISTORY, Words, context_keys, history_keys, tag_before
from tagger._hashing import ABSENT, KeyTable, doubled, empty_table, slot_of
from tagger._weights import Weights


class Examples(NamedTuple):
    """One for each tagged word."""

    features: Ids
    """Shape (examples, templates), with ABSENT where a template does not apply."""
    tags: Ids
    counts: Offsets
    """The number of examples that have each feature."""


def extract_examples(words: Words, tags: Ids) -> tuple[Examples, KeyTable]:
    known = tags[tags != NO_TAG]
    features = np.empty((len(known), N_CONTEXT + N_HISTORY), np.int32)
    table = _number_features(words, tags, features)
    counts = np.zeros(table.numbers.max() + 1, np.int64)
    _count_features(features, counts)
    return Examples(features, known, counts), table


def zero_weights(examples: Examples, n_tags: int, full_row_budget: int) -> Weights:
    """Full rows for the most frequent features, up to the budget; seen tags for the others."""
    full = np.zeros(len(examples.counts), np.bool_)
    full[np.argsort(-examples.counts, kind="stable")[: full_row_budget // n_tags]] = True
    by_tag = np.argsort(examples.tags, kind="stable")
    sizes = np.zeros(len(full), np.int64)
    _list_row_tags(examples, by_tag, full, n_tags, sizes, np.empty(0, np.int32))
    starts = np.concatenate([[0], np.cumsum(sizes)])
    tags = np.empty(starts[-1], np.int32)
    _list_row_tags(examples, by_tag, full, n_tags, starts[:-1].copy(), tags)
    return Weights(starts, tags, np.zeros(len(tags), np.float32))


@kernel
def _number_features(words: Words, tags: Ids, features: Ids) -> KeyTable:
    table = empty_table(1024)
    keys = np.empty(N_CONTEXT + N_HISTORY, np.uint64)
    history = keys[N_CONTEXT:]
    n_features = example = 0
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        while 2 * (n_features + (stop - start) * len(keys)) > len(table.keys):
            table = doubled(table)
        for word in range(start, stop):
            if tags[word] == NO_TAG:
                continue
            context_keys(words, sentence, word, 0, keys)
            second_last, last = tag_before(tags, start, word, 2), tag_before(tags, start, word, 1)
            history_keys(words, word, second_last, last, history)
            for template in range(len(keys)):
                slot = slot_of(table, keys[template])
                if table.numbers[slot] == ABSENT and keys[template] != MISSING:
                    table.keys[slot], table.numbers[slot] = keys[template], n_features
                    n_features += 1
                features[example, template] = table.numbers[slot]
            example += 1
    return table


@kernel
def _count_features(features: Ids, counts: Offsets) -> None:
    for example in range(features.shape[0]):
        for template in range(features.shape[1]):
            if features[example, template] != ABSENT:
                counts[features[example, template]] += 1


@kernel
def _list_row_tags(
    examples: Examples,
    by_tag: Offsets,
    full: NDArray[np.bool_],
    n_tags: int,
    cursors: Offsets,
    tags: Ids,
) -> None:
    """Write each row's tags at its cursor. With no room in `tags`, only move the cursors."""
    for feature in range(len(full)):
        if full[feature]:
            for tag in range(n_tags if len(tags) else 0):
                tags[cursors[feature] + tag] = tag
            cursors[feature] += n_tags
    last_tag = np.full(len(full), NO_TAG, np.int32)
    for example in by_tag:
        tag = examples.tags[example]
        for template in range(examples.features.shape[1]):
            feature = examples.features[example, template]
            if feature != ABSENT and not full[feature] and last_tag[feature] != tag:
                last_tag[feature] = tag
                if len(tags):
                    tags[cursors[feature]] = tag
                cursors[feature] += 1
