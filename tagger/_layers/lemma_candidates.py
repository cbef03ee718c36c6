"""The lemmas that a form may have: those it or a like form has had, and those that edits give."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import NO_TAG, Ids, Keys, Offsets, Weights
from tagger._attributes import key_of
from tagger._compiler import kernel, step
from tagger._hashing import (
    ABSENT,
    KeyTable,
    doubled,
    empty_table,
    mix,
    number_of,
    slot_of,
    table_of,
)
from tagger._layers import lemma_evidence as evidence
from tagger._layers.beam import given_key
from tagger._layers.edits import LONGEST, Edit, apply_edit, edit_between
from tagger._layers.index import Index, index_of, span_of
from tagger._layers.layer import NONE, Layer
from tagger._layers.lexicon import (
    BARE,
    EXACT,
    LONG_STEM,
    LOWER,
    SHORT_STEM,
    Forms,
    Lexicon,
    joint_keys,
)
from tagger._layers.spelling import Spellings, keys_of, spell, string_of, without

MOST_CANDIDATES: Final = 16
_RECALLED_BY: Final = (EXACT, LOWER, BARE, LONG_STEM, SHORT_STEM)
_MOST_RECALLED: Final = 4
_MOST_EDITS_OF_AN_ENDING: Final = 60
_MOST_RELATIVES_TRIED: Final = 8
_RARE_IN_LEMMAS: Final = 0.1


class Marks(NamedTuple):
    """Those that lemmas go without, such as Hebrew's vowel points or Latin's macrons."""

    are_dropped: bool
    exceptions: Ids


class Memory(NamedTuple):
    """All that a lexicon says of lemmas. A *row* is one of its rows that has a lemma."""

    lemmas: Spellings
    """The layer's vocabulary."""
    lemma_keys: Keys
    by_key: KeyTable
    none: int
    """The value `_` if some word has it, or else NO_TAG."""
    forms: Forms
    """Without the marks that lemmas lack."""
    form_of: Ids
    lemma_of: Ids
    analyses: Ids
    edits: Offsets
    """The `Edit` of each row."""
    edit_keys: Keys
    counts: KeyTable
    """By the key of each piece of evidence. The numbers are counts."""
    uses: KeyTable
    """The same for the `LOOK_UPS`, which count words and not forms."""
    by_form: Index
    """Lemmas."""
    by_ending: Index
    """A row for each edit that cuts the ending."""
    by_lemma: Index
    """Rows."""


class Candidates(NamedTuple):
    """Those of form f are from `starts[f]` up to `starts[f + 1]`."""

    starts: Offsets
    values: Ids
    """One that the vocabulary lacks is numbered past its end, by the edit that gives it."""
    subjects: Keys


def remember(lexicon: Lexicon, layer: Layer, place: int, given: Ids) -> tuple[Memory, Marks]:
    """`place` is the layer's in an analysis, and `given` has those of the layers before it."""
    rows = np.flatnonzero(lexicon.analyses[:, place] != NO_TAG)
    form_of, analyses, counts = lexicon.form_of[rows], lexicon.analyses[rows], lexicon.counts[rows]
    lemma_of, lemmas = analyses[:, place].copy(), spell(layer.values)
    keys = keys_of(lemmas.characters, lemmas.offsets, 0, 0)
    none = layer.values.index(NONE) if NONE in layer.values else NO_TAG
    is_real = lemma_of != none
    marks = _marks(lexicon.forms.spellings, form_of[is_real], lemmas, lemma_of[is_real])
    forms = plain_forms(lexicon.forms, marks)
    edits, edit_keys, endings, tally, look_ups = _study(
        forms, form_of, lemmas, keys, lemma_of, none, analyses, given
    )
    are_edits = np.flatnonzero(is_real & (edits[:, 2] > 0))
    _, firsts, uses = np.unique(edit_keys[are_edits], return_index=True, return_counts=True)
    form_keys = [
        joint_keys([forms.keys[form_of, kind], np.full(len(rows), kind)], len(rows))
        for kind in _RECALLED_BY
    ]
    n_kinds = len(_RECALLED_BY)
    memory = Memory(
        lemmas,
        keys,
        _values_by_key(keys, lemma_of),
        NO_TAG if is_real.all() else none,
        forms,
        form_of,
        lemma_of,
        analyses,
        edits,
        edit_keys,
        tally,
        _sums_by_key(look_ups.ravel(), np.repeat(counts, len(evidence.LOOK_UPS))),
        index_of(np.concatenate(form_keys), np.tile(lemma_of, n_kinds), np.tile(counts, n_kinds)),
        index_of(endings[are_edits[firsts]], are_edits[firsts], uses.astype(np.int32)),
        index_of(keys[lemma_of[is_real]], np.flatnonzero(is_real), counts[is_real]),
    )
    return memory, marks


def plain_forms(forms: Forms, marks: Marks) -> Forms:
    spellings = forms.spellings
    is_exception = np.isin(spellings.characters, marks.exceptions)
    is_dropped = spellings.is_mark & (is_exception != marks.are_dropped)
    return Forms(without(spellings, is_dropped), forms.keys)


def _marks(forms: Spellings, form_of: Ids, lemmas: Spellings, lemma_of: Ids) -> Marks:
    """A mark that has not been seen is taken to go the way of most."""
    marks = np.unique(forms.characters[forms.is_mark])

    def uses(spellings: Spellings, strings: Ids) -> NDArray[np.float64]:
        times = np.bincount(strings, minlength=len(spellings.offsets) - 1)
        weights = np.repeat(times, np.diff(spellings.offsets))[spellings.is_mark]
        found = spellings.characters[spellings.is_mark]
        return np.bincount(found, weights, marks.max(initial=0) + 1)[marks].astype(np.float64)

    is_dropped = uses(lemmas, lemma_of) < _RARE_IN_LEMMAS * uses(forms, form_of)
    are_dropped = bool(2 * is_dropped.sum() > len(marks))
    return Marks(are_dropped, marks[is_dropped != are_dropped])


def _values_by_key(keys: Keys, used: Ids) -> KeyTable:
    """Of spellings that Unicode holds equivalent, one that is in use."""
    values = np.concatenate([used, np.arange(len(keys), dtype=np.int32)])
    distinct, firsts = np.unique(keys[values], return_index=True)
    return _table(distinct, values[firsts])


def _sums_by_key(keys: Keys, counts: Ids) -> KeyTable:
    distinct, groups = np.unique(keys, return_inverse=True)
    return _table(distinct, np.bincount(groups, counts).astype(np.int32))


def _table(keys: Keys, numbers: Ids) -> KeyTable:
    table = table_of(keys, 0)
    is_filled = table.numbers != ABSENT
    table.numbers[is_filled] = numbers[table.numbers[is_filled]]
    return table


@step
def _span(spellings: Spellings, n: int) -> slice:
    return slice(spellings.offsets[n], spellings.offsets[n + 1])


@kernel
def _study(
    forms: Forms,
    form_of: Ids,
    lemmas: Spellings,
    keys: Keys,
    lemma_of: Ids,
    none: int,
    analyses: Ids,
    given: Ids,
) -> tuple[Offsets, Keys, Keys, KeyTable, Keys]:
    """For `Memory`: edits, their keys, the endings that they cut, counts, and keys of look-ups."""
    look_ups = np.empty((len(form_of), len(evidence.LOOK_UPS)), np.uint64)
    edits = np.empty((len(form_of), 3), np.int64)
    edit_keys, endings = np.empty(len(form_of), np.uint64), np.empty(len(form_of), np.uint64)
    subjects, tally, n_keys = np.empty(evidence.N_SUBJECTS, np.uint64), empty_table(1024), 0
    # A form counts once for evidence that leaves its tags aside, however many analyses it has.
    pairs = empty_table(1024)
    for row in range(len(form_of)):
        form, lemma = (
            forms.spellings.lower[_span(forms.spellings, form_of[row])],
            lemmas.lower[_span(lemmas, lemma_of[row])],
        )
        edit = edit_between(form, lemma)
        key, is_none = keys[lemma_of[row]], lemma_of[row] == none
        evidence.fill_subjects(form, forms.keys[form_of[row]], lemma, key, is_none, subjects)
        edits[row, 0], edits[row, 1], edits[row, 2] = edit
        edit_keys[row] = subjects[evidence.EDIT]
        endings[row] = key_of(form, edit.in_form + edit.kept, len(form))
        if 2 * (n_keys + evidence.N_COUNTED) > len(tally.keys):
            tally = doubled(tally)
        if 2 * (row + 1) > len(pairs.keys):
            pairs = doubled(pairs)
        is_new_pair = _count(pairs, subjects[evidence.OF_FORM])
        tag, whole = given_key(analyses[row], given[:1]), given_key(analyses[row], given)
        for template in range(evidence.N_COUNTED):
            if is_new_pair or evidence.TEMPLATES[template, 1] != evidence.ALONE:
                n_keys += _count(tally, evidence.template_key(template, subjects, tag, whole))
        for n in range(len(evidence.LOOK_UPS)):
            look_ups[row, n] = evidence.look_up_key(n, subjects, tag, whole)
    return edits, edit_keys, endings, tally, look_ups


@step
def _count(tally: KeyTable, key: np.uint64) -> bool:
    """Add one, and say whether the key is new."""
    slot = slot_of(tally, key)
    tally.keys[slot], tally.numbers[slot] = key, max(tally.numbers[slot], 0) + 1
    return bool(tally.numbers[slot] == 1)


@step
def count_of(memory: Memory, subject: np.uint64, kind: int) -> int:
    """Of the forms that have a subject, whatever their tags."""
    key = evidence.evidence_key(subject, kind, evidence.ALONE, np.uint64(0))
    return max(number_of(memory.counts, key), 0)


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
        spelt, is_none = forms.spellings.lower[_span(forms.spellings, form)], value == memory.none
        evidence.fill_subjects(spelt, forms.keys[form], lemma, key, is_none, found.subjects[stop])
        found.values[stop], found.starts[form + 1] = value, stop + 1


@step
def _add_known(memory: Memory, forms: Forms, form: int, value: int, found: Candidates) -> None:
    _add(
        memory,
        forms,
        form,
        value,
        memory.lemmas.lower[_span(memory.lemmas, value)],
        memory.lemma_keys[value],
        found,
    )


@step
def _recall(memory: Memory, forms: Forms, form: int, listed: Weights, found: Candidates) -> None:
    start = listed.starts[form]
    for at in range(start, min(listed.starts[form + 1], start + 2 * _MOST_RECALLED)):
        _add_known(memory, forms, form, listed.labels[at], found)
        found.subjects[found.starts[form + 1] - 1, evidence.IS_LISTED] = 1
    for kind in _RECALLED_BY:
        key = mix(mix(np.uint64(1), forms.keys[form, kind]), np.uint64(kind))
        start, stop = span_of(memory.by_form, key)
        for at in range(start, min(stop, start + _MOST_RECALLED)):
            _add_known(memory, forms, form, memory.by_form.items[at], found)
    if memory.none != NO_TAG:
        _add_known(memory, forms, form, memory.none, found)


@step
def _derive(memory: Memory, forms: Forms, form: int, buffers: Ids, found: Candidates) -> None:
    """By each edit that gives a lemma in use, has followed the same letter, or is common."""
    span = _span(forms.spellings, form)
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
    model_form = memory.forms.spellings.lower[_span(memory.forms.spellings, memory.form_of[row])]
    return apply_edit(
        form, model_form, memory.lemmas.lower[_span(memory.lemmas, memory.lemma_of[row])], edit, out
    )


@step
def _capitalised(memory: Memory, spelt: Ids, lower: Ids, row: int, out: Ids) -> int:
    """As `_edited`, with the case of the characters that are kept."""
    length = _edited(memory, lower, row, out)
    in_form, in_lemma = memory.edits[row, 0], memory.edits[row, 1]
    n_kept = len(lower) - len(
        memory.forms.spellings.lower[_span(memory.forms.spellings, memory.form_of[row])]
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
        lower = forms.spellings.lower[_span(forms.spellings, form)]
        spelt = forms.spellings.characters[_span(forms.spellings, form)] if case else lower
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
