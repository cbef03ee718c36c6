"""The edit that turns a form into its lemma: what is cut from each end, and what is added there."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Ids
from tagger._attributes import key_of
from tagger._compiler import step
from tagger._hashing import mix

LONGEST: Final = 64
"""A longer form or lemma is only ever looked up."""
_SEPARATOR: Final = np.uint64(2**32)


class Edit(NamedTuple):
    """The form and the lemma have `kept` characters in common, from these places in each."""

    in_form: int
    in_lemma: int
    kept: int


@step
def edit_between(form: Ids, lemma: Ids) -> Edit:
    """Around the longest run that they share, and the first of those."""
    best = Edit(0, 0, 0)
    if max(len(form), len(lemma)) > LONGEST:
        return best
    for i in range(len(form)):
        for j in range(len(lemma)):
            room, n = min(len(form) - i, len(lemma) - j), 0
            if room <= best.kept:
                break
            while n < room and form[i + n] == lemma[j + n]:
                n += 1
            if n > best.kept:
                best = Edit(i, j, n)
    return best


@step
def edit_key(form: Ids, lemma: Ids, edit: Edit) -> np.uint64:
    """The same for `rosam` to `rosa` as for `viam` to `via`."""
    front = mix(key_of(form, 0, edit.in_form), key_of(lemma, 0, edit.in_lemma))
    cut = key_of(form, edit.in_form + edit.kept, len(form))
    added = key_of(lemma, edit.in_lemma + edit.kept, len(lemma))
    return mix(mix(mix(front, _SEPARATOR), cut), added)


@step
def apply_edit(form: Ids, model_form: Ids, model_lemma: Ids, edit: Edit, out: Ids) -> int:
    """Do to a form what `edit` does to a model form, whose cut ending it is known to have.

    Returns the length of the lemma in `out`, or 0 if the edit does not apply.
    """
    kept = len(form) - len(model_form) + edit.kept
    if kept < 1 or len(form) > LONGEST:
        return 0
    for n in range(edit.in_form):
        if form[n] != model_form[n]:
            return 0
    for n in range(edit.in_lemma):
        out[n] = model_lemma[n]
    for n in range(kept):
        out[edit.in_lemma + n] = form[edit.in_form + n]
    for n in range(edit.in_lemma + edit.kept, len(model_lemma)):
        out[n - edit.kept + kept] = model_lemma[n]
    return len(model_lemma) - edit.kept + kept
