"""The tags that one sentence is shown with."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from selection._arrays import Mask, Scores, Tags
from selection._learner import Snapshot
from tagger import NO_TAG, Model, Text

UNVETTED: Final = 0.9
"""The confidence in a suggestion while there is no model to judge it."""
SURE: Final = 0.9
"""On development data, at least four errors in five fall below this."""


@dataclass(frozen=True, eq=False)
class Pretagging:
    """Each attribute has an entry for each word.

    Attributes:
        tags: NO_TAG where there is nothing to go by.
        confidence: The chance that the tag is right.
        doubtful: Whether the tag deserves a look: it is not sure, or, for a suggestion, the model
            holds some other tag more likely than not. A young model is sure of little, and that
            is no reason to doubt a suggestion.
        distributions: The chance of every tag.
    """

    tags: Tags
    confidence: Scores
    doubtful: Mask
    distributions: Scores


def pretag(
    snapshot: Snapshot, sentence: int, model: Model | None, suggestions: ArrayLike | None = None
) -> Pretagging:
    """Tag one sentence at once: by suggestions, else known tags, else the model, else look-up.

    Args:
        model: It may be older than the snapshot.
        suggestions: In place of the pool's.
    """
    pool, span = snapshot.pool, snapshot.pool.text.span(sentence)
    suggested = np.asarray(pool.suggestions[span] if suggestions is None else suggestions, np.int32)
    distributions = np.zeros((len(suggested), snapshot.n_tags))
    known = np.atleast_2d(snapshot.changes.get(sentence, pool.tags[span]))[0]
    if model is None:
        best = _look_up(snapshot, pool.text.types[span], distributions)
    else:
        best = _decode(model, pool.text.select([sentence]), known, distributions)
    tags = np.select([suggested != NO_TAG, known != NO_TAG], [suggested, known], best)
    confidence = np.where(tags == NO_TAG, 0, distributions[np.arange(len(tags)), tags])
    if model is None:
        confidence[suggested != NO_TAG] = UNVETTED
    disputed = (distributions.max(axis=1) > 0.5) & (distributions.argmax(axis=1) != tags)
    doubtful = np.where(suggested == NO_TAG, confidence < SURE, disputed)
    return Pretagging(tags, confidence, doubtful, distributions)


def _decode(model: Model, text: Text, known: Tags, distributions: Scores) -> Tags:
    # A tag that was added after training means nothing to this model.
    best = model.decode(text, np.where(known < model.n_tags, known, NO_TAG)).tags
    distributions[:, : model.n_tags] = model.distributions(text, best)
    return best


def _look_up(snapshot: Snapshot, types: Tags, distributions: Scores) -> Tags:
    """Each word's commonest tag so far, with half a count held back for tags not yet seen."""
    tags, all_types = snapshot.tags(), snapshot.pool.text.types
    tagged = np.flatnonzero(tags != NO_TAG)
    relevant = tagged[np.isin(all_types[tagged], types)]
    seen_types, seen_tags = all_types[relevant], tags[relevant]
    for word, word_type in enumerate(types):
        counts = np.bincount(seen_tags[seen_types == word_type], minlength=snapshot.n_tags)
        distributions[word] = counts / (counts.sum() + 0.5)
    best = np.where(distributions.any(axis=1), distributions.argmax(axis=1), NO_TAG)
    return best.astype(np.int32)
