"""The lemmas that a form may have: those it or a like form has had, and those that edits give."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Ids, Keys, Offsets, Weights
from tagger._attributes import key_of
from tagger._compiler import kernel, step
from tagger._hashing import (
    ABSENT,
    mix,
    number_of,
)
from tagger._layers import lemma_evidence as evidence
from tagger._layers.edits import LONGEST, Edit, apply_edit
from tagger._layers.index import span_of
from tagger._layers.lemma_memory import RECALLED_BY, Memory, characters_of, count_of
from tagger._layers.lexicon import (
    EXACT,
    LOWER,
    Forms,
)
from tagger._layers.spelling import string_of

MOST_CANDIDATES: Final = 16
_MOST_RECALLED: Final = 4
_MOST_EDITS_OF_AN_ENDING: Final = 60
_MOST_RELATIVES_TRIED: Final = 8


class Candidates(NamedTuple):
    """Those of form f are from `starts[f]` up to `starts[f + 1]`."""

    starts: Offsets
    values: Ids
    """One that the vocabulary lacks is numbered past its end, by the edit that gives it."""
    subjects: Keys


@kernel
def candidates_of(memory: Memory, forms: Forms, listed: Weights) -> Candidates:
    """`forms` are `plain_forms`, and `listed` has a dictionary's lemmas for each of them."""
    starts, buffers = np.zeros(len(forms.keys) + 1, np.int64), np.empty((2, 2 * LONGEST), np.int32)
    values = np.empty(8 * len(forms.keys) + MOST_CANDIDATES, np.int32)
    subjects = np.empty((len(values), evidence.N_SUBJECTS), np.uint64)
    for form in range(len(forms.keys)):
        start = starts[form]
        if start + MOST_CANDIDATES > len(values):
            values, old = np.empty(2 * len(values), np.int32), Candidates(starts, values, subjects)
            subjects = np.empty((len(values), evidence.N_SUBJECTS), np.uint64)
            for n in range(start):
                values[n] = old.values[n]
                for kind in range(evidence.N_SUBJECTS):
                    subjects[n, kind] = old.subjects[n, kind]
        found = Candidates(starts, values, subjects)
        starts[form + 1] = start
        _recall(memory, forms, form, listed, found)
        _derive(memory, forms, form, buffers, found)
    return Candidates(starts, values[: starts[-1]], subjects[: starts[-1]])


@step
def _add(
    memory: Memory,
    forms: Forms,
    form: int,
    value: int,
    lemma: Ids,
    key: np.uint64,
    found: Candidates,
) -> None:
    """Unless the form has that candidate already, or has enough."""
    start, stop = found.starts[form], found.starts[form + 1]
    is_wanted = stop - start < MOST_CANDIDATES
    for n in range(start, stop):
        is_wanted &= found.subjects[n, evidence.LEMMA] != key
    if is_wanted:
        spelt, is_none = (
            forms.spellings.lower[characters_of(forms.spellings, form)],
            value == memory.none,
        )
        evidence.fill_subjects(spelt, forms.keys[form], lemma, key, is_none, found.subjects[stop])
        found.values[stop], found.starts[form + 1] = value, stop + 1


@step
def _add_known(memory: Memory, forms: Forms, form: int, value: int, found: Candidates) -> None:
    _add(
        memory,
        forms,
        form,
        value,
        memory.lemmas.lower[characters_of(memory.lemmas, value)],
        memory.lemma_keys[value],
        found,
    )


@step
def _recall(memory: Memory, forms: Forms, form: int, listed: Weights, found: Candidates) -> None:
    start = listed.starts[form]
    for at in range(start, min(listed.starts[form + 1], start + 2 * _MOST_RECALLED)):
        _add_known(memory, forms, form, listed.labels[at], found)
        found.subjects[found.starts[form + 1] - 1, evidence.IS_LISTED] = 1
    for kind in RECALLED_BY:
        key = mix(mix(np.uint64(1), forms.keys[form, kind]), np.uint64(kind))
        start, stop = span_of(memory.by_form, key)
        for at in range(start, min(stop, start + _MOST_RECALLED)):
            _add_known(memory, forms, form, memory.by_form.items[at], found)
    if memory.none != NO_TAG:
        _add_known(memory, forms, form, memory.none, found)


@step
def _derive(memory: Memory, forms: Forms, form: int, buffers: Ids, found: Candidates) -> None:
    """By each edit that gives a lemma in use, has followed the same letter, or is common."""
    span = characters_of(forms.spellings, form)
    lower, spelt = forms.spellings.lower[span], forms.spellings.characters[span]
    n_cases = 2 if forms.keys[form, EXACT] != forms.keys[form, LOWER] else 1
    for case in range(n_cases):  # The form itself comes first.
        _add_derived(
            memory, forms, form, case, lower, key_of(spelt if case else lower, 0, len(lower)), found
        )
    for cut in range(1, len(lower) + 1 if len(lower) <= LONGEST else 0):
        start, stop = span_of(memory.by_ending, key_of(lower, cut, len(lower)))
        for at in range(start, min(stop, start + _MOST_EDITS_OF_AN_ENDING)):
            row = memory.by_ending.items[at]
            length = _edited(memory, lower, row, buffers[0])
            if length == 0:
                continue
            usual = evidence.after(memory.edit_keys[row], lower, cut, 1)
            is_usual = count_of(memory, usual, evidence.EDIT_AFTER_ONE) > (cut == len(lower))
            if length < len(lower) or cut < len(lower):
                is_usual |= count_of(memory, memory.edit_keys[row], evidence.EDIT) > 1
            for case in range(n_cases):
                if case:
                    _capitalised(memory, spelt, lower, row, buffers[1])
                key = key_of(buffers[case], 0, length)
                if is_usual or count_of(memory, key, evidence.LEMMA):
                    number = 2 * (row + 1) + case
                    _add_derived(memory, forms, form, number, buffers[0, :length], key, found)


@step
def _add_derived(
    memory: Memory,
    forms: Forms,
    form: int,
    number: int,
    lemma: Ids,
    key: np.uint64,
    found: Candidates,
) -> None:
    value = number_of(memory.by_key, key)
    value = len(memory.lemma_keys) + number if value == ABSENT else value
    if len(lemma):
        _add(memory, forms, form, value, lemma, key, found)


@step
def _edited(memory: Memory, form: Ids, row: int, out: Ids) -> int:
    edit = Edit(memory.edits[row, 0], memory.edits[row, 1], memory.edits[row, 2])
    model_form = memory.forms.spellings.lower[
        characters_of(memory.forms.spellings, memory.form_of[row])
    ]
    return apply_edit(
        form,
        model_form,
        memory.lemmas.lower[characters_of(memory.lemmas, memory.lemma_of[row])],
        edit,
        out,
    )


@step
def _capitalised(memory: Memory, spelt: Ids, lower: Ids, row: int, out: Ids) -> int:
    """As `_edited`, with the case of the characters that are kept."""
    length = _edited(memory, lower, row, out)
    in_form, in_lemma = memory.edits[row, 0], memory.edits[row, 1]
    n_kept = len(lower) - len(
        memory.forms.spellings.lower[characters_of(memory.forms.spellings, memory.form_of[row])]
    )
    for n in range(n_kept + memory.edits[row, 2]):
        out[in_lemma + n] = spelt[in_form + n]
    return length


def edit_numbers(memory: Memory, values: Ids) -> Offsets:
    """Of values that the vocabulary lacks. Any memory gives an edit the same number."""
    rows, cases = np.divmod(values - len(memory.lemma_keys) - 2, 2)
    keys = (memory.edit_keys[rows] >> np.uint64(32)).astype(np.int64)
    return np.asarray(np.where(rows < 0, 0, keys) + cases)


def spelt_out(memory: Memory, forms: Forms, values: Sequence[int]) -> list[str]:
    """Each form's lemma, from a value that the vocabulary lacks."""
    lemmas, out = [], np.empty(2 * LONGEST, np.int32)
    for form, value in enumerate(values):
        row, case = divmod(value - len(memory.lemma_keys) - 2, 2)
        lower = forms.spellings.lower[characters_of(forms.spellings, form)]
        spelt = forms.spellings.characters[characters_of(forms.spellings, form)] if case else lower
        lemma = spelt if row < 0 else out[: _capitalised(memory, spelt, lower, row, out)]
        lemmas.append(string_of(lemma))
    return lemmas


@kernel
def relatives_of(memory: Memory, forms: Forms, found: Candidates) -> tuple[Ids, Keys]:
    """For each form the analysis of another that seems to have its lemma, and the grounds.

    So `rosam` shows the gender of `rosae`. What the form itself has had is left aside, or
    training would trust a relative more than a new word can.
    """
    analyses = np.full((len(forms.keys), memory.analyses.shape[1]), NO_TAG, np.int32)
    grounds = np.zeros((len(forms.keys), 2), np.uint64)
    for form in range(len(forms.keys)):
        best = 0.0
        for n in range(found.starts[form], found.starts[form + 1]):
            subjects = found.subjects[n]
            own = count_of(memory, subjects[evidence.OF_FORM], evidence.OF_FORM)
            if count_of(memory, subjects[evidence.LEMMA], evidence.LEMMA) <= own:
                continue
            support = 1.0
            for kind in range(evidence.OF_LOWER, evidence.EDIT_AND_START):
                if kind != evidence.LEMMA:
                    count = count_of(memory, subjects[kind], kind) - own
                    support *= 1 + (count if kind > evidence.LEMMA else 4 * min(count, 1))
            start, stop = span_of(memory.by_lemma, subjects[evidence.LEMMA])
            for at in range(start, min(stop, start + _MOST_RELATIVES_TRIED)):
                row = memory.by_lemma.items[at]
                is_other = memory.forms.keys[memory.form_of[row], EXACT] != forms.keys[form, EXACT]
                if is_other and support > max(best, 1):
                    best = support
                    for layer in range(analyses.shape[1]):
                        analyses[form, layer] = memory.analyses[row, layer]
                    grounds[form, 0] = subjects[evidence.EDIT]
                    grounds[form, 1] = 1 + min(int(np.log(support) / 2), 5)
    return analyses, grounds
