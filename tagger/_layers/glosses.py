"""A gloss is looked up: by the form with its lemma, by the form, in a dictionary, or by lemma."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Ids, Keys, Weights
from tagger._compiler import kernel, step
from tagger._hashing import mix
from tagger._layers.beam import Beam, given_key, offer, take_parents
from tagger._layers.index import Index, index_of, span_of
from tagger._layers.lexicon import BARE, LOWER, Lexicon, joint_keys

_BY_FORM_AND_SENSE, _BY_FORM, _BY_BARE_FORM, _BY_LEMMA = range(4)
_HELD_BACK: Final = 0.25
"""A count, for glosses not yet seen."""
_MOST_OFFERED: Final = 4
_UNLISTED: Final = 0.02
"""The chance of a known gloss that the look-up does not give."""


class Glossary(NamedTuple):
    by_key: Index
    place: int
    """That of the gloss in an analysis."""
    lemma: Ids
    """That of the lemma, if there is one."""
    sense: Ids
    """Those of the layers that tell a form's glosses apart."""


def glossary_of(lexicon: Lexicon, place: int, lemma: Ids, sense: Ids, none: int) -> Glossary:
    """`none` is the lemma `_`, which says nothing of a gloss."""
    rows = np.flatnonzero(lexicon.analyses[:, place] != NO_TAG)
    analyses, forms, n = (
        lexicon.analyses[rows],
        lexicon.forms.keys[lexicon.form_of[rows]],
        len(rows),
    )
    senses, lemmas = (joint_keys(list(analyses[:, each].T), n) for each in (sense, lemma))
    subjects = [joint_keys([forms[:, LOWER], senses], n), forms[:, LOWER], forms[:, BARE], lemmas]
    keys = np.concatenate([joint_keys([s, np.full(n, k)], n) for k, s in enumerate(subjects)])
    has_lemma = (~np.isin(analyses[:, lemma], (NO_TAG, none))).any(axis=1)
    kept = np.concatenate([np.ones(_BY_LEMMA * n, np.bool_), has_lemma])
    glosses, counts = (
        np.tile(each, 4)[kept] for each in (analyses[:, place], lexicon.counts[rows])
    )
    return Glossary(index_of(keys[kept], glosses, counts), place, lemma, sense)


@step
def _joined(first: np.uint64, second: np.uint64) -> np.uint64:
    return mix(mix(np.uint64(1), first), second)


@step
def _look_up(glossary: Glossary, form: Keys, analysis: Ids, is_listed: bool) -> tuple[int, int]:
    with_sense = _joined(form[LOWER], given_key(analysis, glossary.sense))
    subjects = with_sense, form[LOWER], form[BARE], given_key(analysis, glossary.lemma)
    for kind in range(_BY_BARE_FORM if is_listed else len(subjects)):
        start, stop = span_of(glossary.by_key, _joined(subjects[kind], np.uint64(kind)))
        if start < stop:
            return start, stop
    return 0, 0


@kernel
def add_glosses(
    glossary: Glossary, forms: Keys, listed: Weights, form_of: Ids, fixed: Ids, beam: Beam
) -> None:
    """Extend each word's analyses by its `fixed` gloss, or else by any that it has had.

    How an analysis would be glossed is no evidence for it, so the best gloss takes on the whole
    chance of its analysis but for the other glosses' shares.
    """
    parents, priors = np.empty_like(beam.analyses[0]), np.empty_like(beam.chances[0])
    index, place = glossary.by_key, glossary.place
    for word in range(len(form_of)):
        form = form_of[word]
        first, n_listed = listed.starts[form], listed.starts[form + 1] - listed.starts[form]
        for rank in range(take_parents(beam, word, parents, priors)):
            parent, prior = parents[rank], priors[rank]
            start, stop = _look_up(glossary, forms[form], parent, n_listed > 0)
            stop, total, of_fixed = min(stop, start + _MOST_OFFERED), 0, _UNLISTED
            for at in range(start, stop):
                total += index.counts[at]
            for at in range(start, stop):
                if fixed[word] == NO_TAG:
                    offer(
                        beam, word, parent, place, index.items[at], prior * index.counts[at] / total
                    )
                elif index.items[at] == fixed[word]:
                    of_fixed = index.counts[at] / (total + _HELD_BACK)
            if fixed[word] != NO_TAG:
                offer(beam, word, parent, place, fixed[word], prior * of_fixed)
            elif start == stop and not n_listed:
                offer(beam, word, parent, place, NO_TAG, prior)
            elif start == stop:
                for at in range(first, first + n_listed):
                    offer(beam, word, parent, place, listed.labels[at], prior / n_listed)
