"""Each layer's values in a sentence's CoNLL-U. A gloss is in MISC, or in a GLOSS column."""

from collections.abc import Mapping

from annotator_app.corpus.formats.conllu_parser import (
    NOTHING,
    edit_rows,
    fields_of,
    is_word,
    rows_of,
)
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Tags

_GLOSS = "Gloss="


def written_values(source: str, layer: Layer) -> Tags:
    """For each word its value, or None where the text has `_`."""
    fields, words = fields_of(source), list(filter(is_word, rows_of(source)))
    if layer.name in fields:
        at = fields.index(layer.name)
        return tuple([None if cells[at] in (NOTHING, "") else cells[at] for cells in words])
    if layer is Layer.GLOSS and "MISC" in fields:
        at = fields.index("MISC")
        return tuple([_gloss_in(cells[at]) for cells in words])
    return (None,) * len(words)


def with_values(source: str, values: Mapping[Layer, Tags], *, clear_others: bool = False) -> str:
    """`source` with the values in their places. A word with None keeps what it has there."""
    fields, words = fields_of(source), zip(*values.values(), strict=True)

    def edit(cells: list[str]) -> list[str]:
        for layer, value in zip(values, next(words), strict=True) if is_word(cells) else ():
            if not (value or clear_others):
                continue
            if layer.name in fields:
                cells[fields.index(layer.name)] = value or NOTHING
            else:
                at = fields.index("MISC")
                cells[at] = _with_gloss(cells[at], value or NOTHING)
        return cells

    return edit_rows(source, edit)


def _gloss_in(misc: str) -> str | None:
    glosses = (part.removeprefix(_GLOSS) for part in misc.split("|") if part.startswith(_GLOSS))
    return next(glosses, None) or None


def _with_gloss(misc: str, gloss: str) -> str:
    if gloss == (_gloss_in(misc) or NOTHING):
        return misc
    others = [part for part in misc.split("|") if part != NOTHING and not part.startswith(_GLOSS)]
    return "|".join([_GLOSS + gloss] * (gloss != NOTHING) + others) or NOTHING
