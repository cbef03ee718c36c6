"""Each layer's values in a sentence's CoNLL-U. A gloss is in MISC, or in a GLOSS column."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Final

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

GLOSS: Final = "Gloss="


def written_values(source: str, layer: Layer) -> Tags:
    """For each word its value, tidied, or None where the text has `_`."""
    return written_layers(source, [layer])[layer]


def written_layers(source: str, layers: Iterable[Layer]) -> dict[Layer, Tags]:
    """As `written_values`, and quicker for several."""
    fields, words = fields_of(source), list(filter(is_word, rows_of(source)))
    columns = dict(zip(fields, zip(*words, strict=False), strict=False))
    nothing = (NOTHING,) * len(words)
    if GLOSS in source and "MISC" in columns:
        pairs = zip(columns.get("GLOSS", nothing), columns["MISC"], strict=True)
        columns["GLOSS"] = tuple(
            [_gloss_in(misc) if own == NOTHING else own for own, misc in pairs]
        )
    return {
        layer: tuple(map(_READERS[layer], columns.get(layer.name, nothing))) for layer in layers
    }


def with_layers(source: str, values: LayerTags, clear_others: bool = False) -> str:
    """`source` with the values in their places, and every other character as it was.

    A word with None keeps what it has there, unless `clear_others`. So does one that has the value
    already, however it is spelt. CoNLL-U Plus gains any column that it lacks.
    """
    for layer in values:
        if not _has_place(fields_of(source), layer):
            source = with_field(source, layer.name)
    fields = fields_of(source)
    setters = [(_setter(fields, layer), iter(column)) for layer, column in values.items()]

    def edit(cells: list[str]) -> list[str]:
        if is_word(cells):
            for set_value, column in setters:
                if (value := next(column)) or clear_others:
                    set_value(cells, value or NOTHING)
        return cells

    return edit_rows(source, edit)


def with_field(source: str, name: str) -> str:
    """CoNLL-U Plus with one more column, which is empty."""
    declared = DECLARATION.match(source)
    assert declared is not None
    head, rest = source[: declared.end(1)].rstrip(), source[declared.end(1) :]
    return f"{head} {name}" + edit_rows(rest, lambda cells: [*cells, NOTHING])


def _has_place(fields: Fields, layer: Layer) -> bool:
    return layer.name in fields or (layer is Layer.GLOSS and "MISC" in fields)


@lru_cache(maxsize=32)
def _setter(fields: Fields, layer: Layer) -> Callable[[list[str], str], None]:
    """It puts a value into a word's cells."""
    read = _READERS[layer]
    own = fields.index(layer.name) if layer.name in fields else None
    misc = fields.index("MISC") if layer is Layer.GLOSS and "MISC" in fields else None

    def set_value(cells: list[str], value: str) -> None:
        if misc is not None and (own is None or (cells[own] == NOTHING and GLOSS in cells[misc])):
            if (read(_gloss_in(cells[misc])) or NOTHING) != value:
                cells[misc] = _with_gloss(cells[misc], value)
        elif own is not None and cells[own] != value and (read(cells[own]) or NOTHING) != value:
            cells[own] = value
            if misc is not None and GLOSS in cells[misc]:
                cells[misc] = _with_gloss(cells[misc], value)

    return set_value


def _read(layer: Layer, text: str) -> str | None:
    value = text if layer.has_tagset else tidied(layer, text)
    return None if value in ("", NOTHING) else value


# Remembering them also lets repeated values share their memory.
_READERS: Final = {layer: lru_cache(maxsize=2**14)(partial(_read, layer)) for layer in Layer}


def _gloss_in(misc: str) -> str:
    _, is_found, rest = f"|{misc}".partition(f"|{GLOSS}")
    return rest.partition("|")[0] if is_found else NOTHING


def _with_gloss(misc: str, gloss: str) -> str:
    """In the place of the old one, or else where the alphabet has it."""
    parts = [] if misc in (NOTHING, "") else misc.split("|")
    old = (n for n, part in enumerate(parts) if part.startswith(GLOSS))
    at = next(old, next((n for n, part in enumerate(parts) if part > GLOSS), len(parts)))
    own = [GLOSS + gloss.replace("|", "/")] * (gloss != NOTHING)
    after = [part for part in parts[at:] if not part.startswith(GLOSS)]
    return "|".join([*parts[:at], *own, *after]) or NOTHING
