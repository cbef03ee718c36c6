"""Choosing among a form's candidate lemmas, given its tags: a log-linear ranker."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids, Keys, Offsets
from tagger._compiler import kernel, step
from tagger._hashing import mix, number_of
from tagger._layers import lemma_evidence as evidence
from tagger._layers.beam import Beam, bar, given_key, offer, softmax, take_parents
from tagger._layers.lemma_candidates import MOST_CANDIDATES, Candidates
from tagger._layers.lemma_memory import Memory, count_of

N_WEIGHTS: Final = 2**17
"""Features are hashed into so many."""
_N_TEMPLATES: Final = len(evidence.TEMPLATES)
_EPOCHS: Final = 2
_RATE: Final = 0.07
_DAMPING: Final = 0.3
_MOST_LESSONS: Final = 8000
_HOPELESS: Final = 4.0
"""A new lemma that scores so far below another, whatever the tags, is not weighed with them."""
_OUT: Final = -1000.0
_LISTED: Final = 5.0
_RESERVE: Final = 0.3
"""In each look-up, what came before it counts as so many words."""
_UNLISTED: Final = 1e-3
"""The chance of a known lemma that is no candidate."""


class Ranker(NamedTuple):
    memory: Memory
    weights: Floats
    place: int
    """That of the lemma in an analysis."""
    given: Ids
    """Those of the layers before it."""


def fit_weights(ranker: Ranker, found: Candidates, seed: int) -> None:
    """Change them in place. `found` has the candidates of the memory's own forms."""
    random, squares = np.random.default_rng(seed), np.full(N_WEIGHTS, _DAMPING, np.float32)
    for _ in range(_EPOCHS):
        lessons = random.permutation(len(ranker.memory.form_of))[:_MOST_LESSONS]
        _run_epoch(ranker, found, lessons, squares, _RATE)


@step
def _score(
    ranker: Ranker,
    subjects: Keys,
    analysis: Ids,
    are_joined: bool,
    own: int,
    slots: Ids,
) -> np.float32:
    """Of the templates that read the analysis, or of the others. `own` is taken from each count."""
    tag, whole = given_key(analysis, ranker.given[:1]), given_key(analysis, ranker.given)
    score = np.float32(0 if are_joined else _LISTED * subjects[evidence.IS_LISTED])
    for template in range(_N_TEMPLATES):
        if (evidence.TEMPLATES[template, 1] != evidence.ALONE) != are_joined:
            continue
        key = evidence.template_key(template, subjects, tag, whole)
        if template < evidence.N_COUNTED:
            count, grade = number_of(ranker.memory.counts, key) - own, 0
            while count > 0:
                count, grade = count >> 1, grade + 1
            score += evidence.PRIOR_WEIGHTS[template] * np.float32(grade)
            key = mix(np.uint64(template), np.uint64(grade))
        slots[template] = key & np.uint64(N_WEIGHTS - 1)
        score += ranker.weights[slots[template]]
    return score


@kernel
def _run_epoch(
    ranker: Ranker, found: Candidates, rows: Offsets, squares: Floats, rate: float
) -> None:
    memory, scores = ranker.memory, np.empty(MOST_CANDIDATES, np.float32)
    slots = np.empty((MOST_CANDIDATES, _N_TEMPLATES), np.int32)
    for row in rows:
        start, stop = found.starts[memory.form_of[row]], found.starts[memory.form_of[row] + 1]
        right, n = NO_TAG, stop - start
        for k in range(n):
            if found.values[start + k] == memory.lemma_of[row]:
                right = k
        if right == NO_TAG or not _is_within_reach(memory, found.subjects[start + right]):
            continue
        for k in range(n):
            scores[k] = 0
            for joined in range(2):
                subjects, analysis = found.subjects[start + k], memory.analyses[row]
                scores[k] += _score(ranker, subjects, analysis, joined > 0, k == right, slots[k])
        softmax(scores[:n], 1)
        scores[right] -= 1
        for k in range(n):
            for template in range(_N_TEMPLATES if abs(scores[k]) > 1e-3 else 0):
                slot = slots[k, template]
                squares[slot] += scores[k] * scores[k]
                ranker.weights[slot] -= rate * scores[k] / np.sqrt(squares[slot])


@step
def _is_within_reach(memory: Memory, subjects: Keys) -> bool:
    """Whether the right lemma would have been a candidate, had its form not been seen."""
    is_reached = subjects[evidence.IS_LISTED] > 0
    for kind in (evidence.OF_BARE, evidence.OF_SHORT_STEM, evidence.EDIT):
        is_reached |= count_of(memory, subjects[kind], kind) > 1
    return bool(is_reached)


@kernel
def add_lemmas(ranker: Ranker, found: Candidates, form_of: Ids, fixed: Ids, beam: Beam) -> None:
    """Extend each word's analyses by its `fixed` lemma, or else by its likely ones."""
    parents, priors = np.empty_like(beam.analyses[0]), np.empty_like(beam.chances[0])
    slots, alone = np.empty(_N_TEMPLATES, np.int32), np.empty(len(found.values), np.float32)
    chances = np.empty((2, MOST_CANDIDATES), np.float32)
    for n in range(len(alone)):
        alone[n] = _score(ranker, found.subjects[n], parents[0], False, 0, slots)
    for form in range(len(found.starts) - 1):
        start, stop = found.starts[form], found.starts[form + 1]
        _rule_out(ranker.memory, found.subjects[start:stop], alone[start:stop])
    for word in range(len(form_of)):
        start, stop = found.starts[form_of[word]], found.starts[form_of[word] + 1]
        for rank in range(take_parents(beam, word, parents, priors)):
            parent, prior = parents[rank], priors[rank]
            if prior <= bar(beam, word):
                break
            _weigh(ranker, found.subjects[start:stop], alone[start:stop], parent, slots, chances)
            of_fixed = _UNLISTED
            for n in range(stop - start):
                value = found.values[start + n]
                if fixed[word] == NO_TAG:
                    offer(beam, word, parent, ranker.place, value, prior * chances[0, n])
                elif value == fixed[word]:
                    of_fixed = max(chances[0, n], _UNLISTED)
            if fixed[word] != NO_TAG or start == stop:
                offer(beam, word, parent, ranker.place, fixed[word], prior * of_fixed)


@step
def _rule_out(memory: Memory, subjects: Keys, alone: Floats) -> None:
    best = _OUT
    for k in range(len(alone)):
        if not count_of(memory, subjects[k, evidence.OF_LOWER], evidence.OF_LOWER):
            best = max(best, alone[k])
    for k in range(len(alone)):
        is_new = not count_of(memory, subjects[k, evidence.OF_LOWER], evidence.OF_LOWER)
        if is_new and alone[k] < best - _HOPELESS:
            alone[k] = _OUT


@step
def _weigh(
    ranker: Ranker, subjects: Keys, alone: Floats, analysis: Ids, slots: Ids, chances: Floats
) -> None:
    """Put the chance of each candidate into the first row of `chances`."""
    n = len(alone)
    if not n:
        return
    for k in range(n):
        chances[0, k] = alone[k]
        if alone[k] > _OUT:
            chances[0, k] += _score(ranker, subjects[k], analysis, True, 0, slots)
    softmax(chances[0, :n], 1)
    tag, whole = given_key(analysis, ranker.given[:1]), given_key(analysis, ranker.given)
    for look_up in range(len(evidence.LOOK_UPS)):
        total = np.float32(_RESERVE)
        for k in range(n):
            key = evidence.look_up_key(look_up, subjects[k], tag, whole)
            chances[1, k] = max(number_of(ranker.memory.uses, key), 0) if alone[k] > _OUT else 0
            total += chances[1, k]
        if look_up == 0 and total == np.float32(_RESERVE):
            return
        for k in range(n):
            chances[0, k] = (chances[1, k] + _RESERVE * chances[0, k]) / total
