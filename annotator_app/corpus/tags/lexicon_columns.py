"""Which layer each column of a lexicon gives: by its heading, or else by what it holds."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from annotator_app.corpus.feats import split_tag
from annotator_app.corpus.formats.read_options import Role
from annotator_app.corpus.formats.tables.columns import (
    are_features,
    are_lemmas_of,
    could_be,
    role_named,
)
from annotator_app.corpus.layers import NONE, Layer
from annotator_app.corpus.tags.tag_files import TITLE_ROWS, Row
from annotator_app.corpus.tags.tagset import Tagset

_SAMPLE_ROWS: Final = 500
_GLOSS_HEADINGS: Final = ("translation", "english", "definition", "sense")


class LexiconColumns(NamedTuple):
    above: Sequence[Row]
    """Any title."""
    rows: Sequence[Row]
    word: int
    places: Mapping[Layer, int]
    """Also of layers that the project does not have."""


def find_columns(
    rows: Sequence[Row], layers: Sequence[Layer], tagsets: Mapping[Layer, Tagset]
) -> LexiconColumns:
    """`tagsets` are those of the layers of tags among `layers`."""
    start = next((n for n, (_, cells) in enumerate(rows[:TITLE_ROWS]) if any(cells[1:])), 0)
    header: list[Role] = []
    for at, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        roles = [Role.GLOSS if c.casefold() in _GLOSS_HEADINGS else role_named(c) for c in cells]
        # An entry may look like a header, as "form, POS" does, but no header follows an entry.
        if {Role.WORD, Role.LEMMA} & set(roles) and len(set(roles) - {Role.SKIP}) > 1:
            start, header = at, roles
            break
        if any(_fit([cell], tagset) for cell in cells[1:] for tagset in tagsets.values()):
            break
    above, rows = rows[:start], rows[start + bool(header) :]
    sample = [cells for _, cells in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
    width = max([len(header), *map(len, sample)])
    columns = [[cells[n] if n < len(cells) else "" for cells in sample] for n in range(width)]
    # In a dictionary, the words are the lemmas.
    word = next((header.index(role) for role in (Role.WORD, Role.LEMMA) if role in header), 0)
    places = {layer: header.index(Role(layer)) for layer in Layer if Role(layer) in header}
    free = [n for n in range(width) if n != word and n not in places.values() and any(columns[n])]
    for layer, tagset in tagsets.items():
        fits = {n: _fit(columns[n], tagset) for n in free if _is_named(header, n, Role.TAG)}
        if layer not in places and fits and max(fits.values()) > 0.5:
            free.remove(places.setdefault(layer, max(fits, key=fits.__getitem__)))
    for n in free:
        if are_features(columns[n]):
            places.setdefault(Layer.FEATS, n)
        elif not header and _is_text(columns[n], tagsets):
            is_lemma = Layer.LEMMA not in places and are_lemmas_of(columns[n], columns[word])
            is_lemma |= Layer.GLOSS not in layers
            places.setdefault(Layer.LEMMA if is_lemma else Layer.GLOSS, n)
    return LexiconColumns(above, rows, word, places)


def _is_named(header: Sequence[Role], at: int, role: Role) -> bool:
    """Or could be, for all that the header says."""
    return role not in header or header[at : at + 1] == [role]


def _fit(cells: Sequence[str], tagset: Tagset) -> float:
    """The share of the filled cells that begin with one of its tags."""
    tags = [split_tag(cell)[0].split()[0].rstrip(",;") for cell in cells if cell not in ("", NONE)]
    n_known = sum(tagset.allows(tag) or tagset.allows(tag.upper()) for tag in tags)
    return n_known / max(len(tags), 1)


def _is_text(cells: Sequence[str], tagsets: Mapping[Layer, Tagset]) -> bool:
    """And not further tags, or counts."""
    return could_be(Layer.LEMMA, cells) and all(_fit(cells, t) <= 0.5 for t in tagsets.values())
