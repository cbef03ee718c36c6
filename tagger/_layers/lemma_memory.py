"""What a lexicon says of lemmas: their edits, the counts of evidence, and the marks they lack."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import NO_TAG, Ids, Keys, Offsets
from tagger._attributes import key_of
from tagger._compiler import kernel, step
from tagger._hashing import (
    ABSENT,
    KeyTable,
    doubled,
    empty_table,
    number_of,
    slot_of,
    table_of,
)
from tagger._layers import lemma_evidence as evidence
from tagger._layers.beam import given_key
from tagger._layers.edits import edit_between
from tagger._layers.index import Index, index_of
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
from tagger._layers.spelling import Spellings, keys_of, spell, without

RECALLED_BY: Final = (EXACT, LOWER, BARE, LONG_STEM, SHORT_STEM)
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
        for kind in RECALLED_BY
    ]
    n_kinds = len(RECALLED_BY)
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
def characters_of(spellings: Spellings, n: int) -> slice:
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
            forms.spellings.lower[characters_of(forms.spellings, form_of[row])],
            lemmas.lower[characters_of(lemmas, lemma_of[row])],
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
