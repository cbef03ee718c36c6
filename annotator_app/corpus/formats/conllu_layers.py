"""Each layer's values in a sentence's CoNLL-U. A gloss is in MISC, or in a GLOSS column."""

from annotator_app.corpus.formats.conllu_parser import (
    DECLARATION,
    NOTHING,
    Fields,
    edit_rows,
    fields_of,
    is_word,
    rows_of,
)
from annotator_app.corpus.layers import Layer, tidied
from annotator_app.corpus.sentence import LayerTags, Tags

GLOSS = "Gloss="


def written_values(source: str, layer: Layer) -> Tags:
    """For each word its value, tidied, or None where the text has `_`."""
    fields, words = fields_of(source), filter(is_word, rows_of(source))
    return tuple([_value_in(cells, fields, layer) for cells in words])


def with_layers(source: str, values: LayerTags, clear_others: bool = False) -> str:
    """`source` with the values in their places, and every other character as it was.

    A word with None keeps what it has there, unless `clear_others`. So does one that has the value
    already, however it is spelt. CoNLL-U Plus gains any column that it lacks.
    """
    if not values:
        return source
    for layer in values:
        if not _has_place(fields_of(source), layer):
            source = with_field(source, layer.name)
    fields, words = fields_of(source), zip(*values.values(), strict=True)

    def edit(cells: list[str]) -> list[str]:
        for layer, value in zip(values, next(words), strict=True) if is_word(cells) else ():
            old, new = _value_in(cells, fields, layer) or NOTHING, value or NOTHING
            if new == old or not (value or clear_others):
                continue
            if layer.name in fields:
                cells[fields.index(layer.name)] = new
            if layer is Layer.GLOSS and "MISC" in fields:
                at = fields.index("MISC")
                if layer.name not in fields or GLOSS in cells[at]:
                    cells[at] = _with_gloss(cells[at], new)
        return cells

    return edit_rows(source, edit)


with_values = with_layers


def with_field(source: str, name: str) -> str:
    """CoNLL-U Plus with one more column, which is empty."""
    declared = DECLARATION.match(source)
    assert declared is not None
    head, rest = source[: declared.end(1)].rstrip(), source[declared.end(1) :]
    return f"{head} {name}" + edit_rows(rest, lambda cells: [*cells, NOTHING])


def _has_place(fields: Fields, layer: Layer) -> bool:
    return layer.name in fields or (layer is Layer.GLOSS and "MISC" in fields)


def _value_in(cells: list[str], fields: Fields, layer: Layer) -> str | None:
    name = layer.upper()
    text = cells[fields.index(name)] if name in fields else NOTHING
    if text == NOTHING and name == "GLOSS" and "MISC" in fields:
        parts = cells[fields.index("MISC")].split("|")
        text = next((p.removeprefix(GLOSS) for p in parts if p.startswith(GLOSS)), NOTHING)
    if text == NOTHING:
        return None
    value = text if layer.has_tagset else tidied(layer, text)
    return None if value in ("", NOTHING) else value


def _with_gloss(misc: str, gloss: str) -> str:
    """In the place of the old one, or else where the alphabet has it."""
    parts = [] if misc in (NOTHING, "") else misc.split("|")
    old = (n for n, part in enumerate(parts) if part.startswith(GLOSS))
    at = next(old, next((n for n, part in enumerate(parts) if part > GLOSS), len(parts)))
    own = [GLOSS + gloss.replace("|", "/")] * (gloss != NOTHING)
    after = [part for part in parts[at:] if not part.startswith(GLOSS)]
    return "|".join([*parts[:at], *own, *after]) or NOTHING
