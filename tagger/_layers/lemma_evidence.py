"""What speaks for one lemma of a form.

Most of it is counts from the lexicon, such as how many forms with this ending had this edit. In
training a word's own part is taken out of each count, so the weights are those for a new word.
"""

from typing import Final

import numpy as np

from tagger._arrays import Ids, Keys
from tagger._attributes import key_of
from tagger._compiler import step
from tagger._hashing import mix
from tagger._layers.edits import edit_between, edit_key
from tagger._layers.lexicon import BARE, EXACT, LONG_STEM, LOWER, SHORT_STEM

# The subjects of evidence. Each is a key of the lemma or the edit, with something of the form.
(
    OF_FORM,
    OF_LOWER,
    OF_BARE,
    OF_SHORT_STEM,
    OF_LONG_STEM,
    LEMMA,
    EDIT,
    EDIT_AFTER_ONE,
    EDIT_AFTER_TWO,
    EDIT_AFTER_THREE,
    EDIT_AND_START,
    LEMMA_ENDING,
    CASE,
    SIZE,
    IS_LISTED,
    N_SUBJECTS,
) = range(16)
# What a subject is joined with: nothing, the first tag of the analysis, or all that it has so far.
ALONE, WITH_TAG, WITH_ALL = range(3)

_COUNTED: Final = [
    (OF_FORM, ALONE, 1.0),
    (OF_LOWER, ALONE, 1.0),
    (OF_BARE, ALONE, 1.0),
    (OF_SHORT_STEM, ALONE, 0.3),
    (OF_LONG_STEM, ALONE, 0.3),
    (LEMMA, ALONE, 0.5),
    (EDIT, ALONE, 0.1),
    (EDIT_AFTER_ONE, ALONE, 0.2),
    (EDIT_AFTER_TWO, ALONE, 0.2),
    (EDIT_AFTER_THREE, ALONE, 0.2),
    (OF_LOWER, WITH_TAG, 2.0),
    (LEMMA, WITH_TAG, 0.5),
    (EDIT, WITH_TAG, 0.2),
    (EDIT_AFTER_ONE, WITH_TAG, 0.2),
    (OF_LOWER, WITH_ALL, 1.0),
    (EDIT, WITH_ALL, 0.3),
]
"""With the weight that the logarithm of each count has before training."""
_WEIGHED: Final = [
    (EDIT, ALONE),
    (EDIT_AFTER_ONE, ALONE),
    (EDIT_AFTER_TWO, ALONE),
    (EDIT_AND_START, ALONE),
    (LEMMA_ENDING, ALONE),
    (CASE, ALONE),
    (SIZE, ALONE),
    (IS_LISTED, ALONE),
    (EDIT, WITH_TAG),
    (LEMMA_ENDING, WITH_TAG),
    (CASE, WITH_TAG),
    (EDIT, WITH_ALL),
    (LEMMA_ENDING, WITH_ALL),
]
"""Each of these has a weight of its own."""
TEMPLATES: Final = np.array([template[:2] for template in (*_COUNTED, *_WEIGHED)])
PRIOR_WEIGHTS: Final = np.array([weight for *_, weight in _COUNTED], np.float32)
N_COUNTED: Final = len(_COUNTED)
LOOK_UPS: Final = np.array(
    [(OF_LOWER, WITH_TAG), (OF_FORM, WITH_TAG), (OF_LOWER, WITH_ALL), (OF_FORM, WITH_ALL)]
)
"""Ever closer matches among the words that have a lemma."""
_NO_LEMMA: Final = np.uint64(1)
"""The edit that gives `_`."""


@step
def fill_subjects(
    form: Ids, form_keys: Keys, lemma: Ids, key: np.uint64, is_none: bool, subjects: Keys
) -> None:
    """The form and the lemma are in lower case, and `key` is that of the lemma as it is spelt."""
    edit = edit_between(form, lemma)
    script = _NO_LEMMA if is_none else edit_key(form, lemma, edit)
    cut = len(form) if is_none else edit.in_form + edit.kept
    subjects[OF_FORM] = mix(key, form_keys[EXACT])
    subjects[OF_LOWER] = mix(key, form_keys[LOWER])
    subjects[OF_BARE] = mix(key, form_keys[BARE])
    subjects[OF_SHORT_STEM] = mix(key, form_keys[SHORT_STEM])
    subjects[OF_LONG_STEM] = mix(key, form_keys[LONG_STEM])
    subjects[LEMMA], subjects[EDIT] = key, script
    for n in range(3):
        subjects[EDIT_AFTER_ONE + n] = after(script, form, cut, n + 1)
    subjects[EDIT_AND_START] = mix(script, key_of(form, 0, min(len(form), 2)))
    subjects[LEMMA_ENDING] = key_of(lemma, max(len(lemma) - 3, 0), len(lemma))
    subjects[SIZE] = 8 * min(edit.kept, 5) + min(len(form) - edit.kept, 5)
    is_capitalised, has_capital = (
        form_keys[EXACT] != form_keys[LOWER],
        key != key_of(lemma, 0, len(lemma)),
    )
    subjects[CASE], subjects[IS_LISTED] = 2 * is_capitalised + has_capital, 0


@step
def after(script: np.uint64, form: Ids, cut: int, n: int) -> np.uint64:
    """An edit, with the `n` characters before the ending that it cuts."""
    return mix(script, key_of(form, max(cut - n, 0), cut))


@step
def evidence_key(subject: np.uint64, kind: int, joined: int, given: np.uint64) -> np.uint64:
    return mix(mix(subject, np.uint64(3 * kind + joined)), given)


@step
def template_key(template: int, subjects: Keys, tag: np.uint64, whole: np.uint64) -> np.uint64:
    return _key(TEMPLATES[template, 0], TEMPLATES[template, 1], subjects, tag, whole)


@step
def look_up_key(n: int, subjects: Keys, tag: np.uint64, whole: np.uint64) -> np.uint64:
    return _key(LOOK_UPS[n, 0], LOOK_UPS[n, 1], subjects, tag, whole)


@step
def _key(kind: int, joined: int, subjects: Keys, tag: np.uint64, whole: np.uint64) -> np.uint64:
    given = np.uint64(0) if joined == ALONE else tag if joined == WITH_TAG else whole
    return evidence_key(subjects[kind], kind, joined, given)
