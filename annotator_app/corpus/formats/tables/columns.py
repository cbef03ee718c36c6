"""Finding a table's header, and what its columns hold."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Final, NamedTuple, Self
from unicodedata import normalize

from annotator_app.corpus.feats import parse_features
from annotator_app.corpus.formats.read_options import Role
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.tagset import BUILT_IN, load_tagset
from annotator_app.wording import counted

_NAMES: Final = {
    Role.WORD: "word words form wordform wort mot palabra parola palavra слово token tokens text",
    Role.TAG: "pos postag partofspeech wordclass wortart tag tags étiquette etiqueta label",
    Role.UPOS: "upos upostag universalpos udpos",
    Role.XPOS: "xpos xpostag",
    Role.FEATS: "feats features feat ufeats morphologicalfeatures morphfeatures "
    "merkmale traits rasgos",
    Role.LEMMA: "lemma lemmas lemmata lemme lema лемма lexeme headword baseform citationform "
    "dictionaryform grundform",
    Role.GLOSS: "gloss glosses glosse glose glosa глосса wordgloss englishgloss glossen "
    "glossenglish meaning",
    Role.TRANSLATION: "translation freetranslation übersetzung traduction traducción",
    Role.SENTENCE: "sentence sent sentenceno sentencenumber sentno satz",
    Role.SENTENCE_ID: "sentenceid sentid",
    Role.INDEX: "id index position tokenid wordid wordno",
    Role.STATUS: "status tagstatus",
}
"""Of two columns with names for one role, that with the earlier name has it."""
_ROLE_OF_NAME: Final = {name: role for role, names in _NAMES.items() for name in names.split()}
_NO_TAGS: Final = re.compile("gloss|transl|meaning|note|comment|remark")
_TAG_ROLES: Final = {Role.TAG, Role.UPOS, Role.XPOS}
_ELEMENT: Final = r"<(?:[/?]?[A-Za-z][\w:.-]*+(?: .*)?/?|!--.*)>"
_MARKUP: Final = re.compile(rf"{_ELEMENT}|# ?[\w.]+ ?= .*|# .* [a-z]+ .*")
_NUMBER: Final = re.compile(r"[0-9]{1,9}(?:[-.][0-9]+)?")
_LABEL: Final = re.compile(r"(?=.*[0-9]).*")
_ASIDE: Final = re.compile(r"(?<=\w\w\w) *\([^()]*\)\Z")
_HEADER_WITHIN: Final = 20


class Row(NamedTuple):
    """Of cells; or with `markup`, a line that is an XML tag or a comment."""

    line: int
    cells: list[str]
    markup: str | None = None

    @classmethod
    def of(cls, line: int, cells: Sequence[str]) -> Self:
        """Without spaces around cells, or empty cells at the end."""
        stripped = [cell.strip(" ") for cell in cells]
        while stripped and not stripped[-1].strip(" \t"):
            stripped.pop()
        return cls(line, stripped)


class TableLayout(NamedTuple):
    start: int
    """The index of the first row of data."""
    header: list[str] | None
    roles: tuple[Role, ...]


def is_markup(line: str) -> bool:
    bare = line.strip()
    return bare.startswith(("<", "#")) and "\t" not in bare and bool(_MARKUP.fullmatch(bare))


def is_header(cells: Sequence[str]) -> bool:
    """One such name could be a word. Two could not be a word and its tag."""
    return len({role_named(cell) for cell in cells} - {Role.SKIP}) > 1


def find_layout(source: Source, rows: Sequence[Row]) -> TableLayout:
    """From the first rows of a table. Whatever is passed over is noted."""
    asked = source.options
    filled = [n for n, row in enumerate(rows) if row.cells]
    header_at = None if asked.header is False else _find_header(source, rows, filled)
    first = _after_title(source, rows, filled) if header_at is None else header_at
    if above := [rows[n] for n in filled if n < first]:
        title = next(filter(None, above[0].cells))[:40]
        source.note(f"has {counted(len(above), 'row')} above the table, left out: “{title}”")
    data = [rows[n].cells for n in filled if n >= first]
    header = _declared_header(rows)
    if header is None and data and (header_at is not None or _has_own_header(source, data)):
        header, data, first = data[0], data[1:], first + 1
    if (
        header
        and data
        and all(len(cells) == len(header) + 1 and cells[0].isdecimal() for cells in data)
    ):
        header = ["index", *header]  # R gives its row numbers no name.
    roles = asked.roles or _guess_roles(header or [], data)
    return TableLayout(first if above or header else 0, header, roles)


def names_words(cells: Sequence[str]) -> bool:
    return is_header(cells) and Role.WORD in map(role_named, cells)


def _plain_name(cell: str) -> str:
    name = _ASIDE.sub("", unicodedata.normalize("NFKC", cell[:40]).casefold())
    return "".join(filter(str.isalnum, name))


def role_named(cell: str) -> Role:
    return _ROLE_OF_NAME.get(_plain_name(cell), Role.SKIP)


def _find_header(source: Source, rows: Sequence[Row], filled: Sequence[int]) -> int | None:
    """A title may speak of words and tags too, but among other things."""
    found = [n for n in filled[:_HEADER_WITHIN] if is_header(rows[n].cells)]
    if source.options.separator == " ":
        found = [n for n in found if len(rows[n].cells) <= len(rows[filled[-1]].cells) + 1]
    return min(
        found,
        key=lambda n: sum(role_named(cell) is Role.SKIP for cell in rows[n].cells if cell),
        default=None,
    )


def _declared_header(rows: Sequence[Row]) -> list[str] | None:
    """As in CoNLL-U Plus."""
    key, _, names = (rows[0].markup or "").partition("=") if rows else ("", "", "")
    return names.split() if key.strip("# ") == "global.columns" else None


def _after_title(source: Source, rows: Sequence[Row], filled: Sequence[int]) -> int:
    """Lone cells above a table whose other rows have several, if they are no untagged words."""
    lone = {n for n in filled if sum(map(bool, rows[n].cells)) == 1}
    if source.options.separator == " " and len(filled) > 2:  # There, a title has too many cells.
        widest = max(len(rows[n].cells) for n in filled[1:])
        if len(rows[filled[0]].cells) > widest and filled[0] + 1 < filled[1]:
            return filled[1]
    first = next((n for n in filled if n not in lone), None)
    if first is None or any(n > first for n in lone):
        return filled[0] if filled else 0
    above = [n for n in filled if n < first]
    stands_apart = above and (above[-1] + 1 < first or all(" " in rows[n].cells[-1] for n in above))
    if above and not stands_apart:
        word = rows[above[0]].cells[-1][:30]
        source.note(
            f"begins with “{word}”, which has no tag, and was taken for a word and not a title"
        )
    return first if stands_apart else filled[0]


def _has_own_header(source: Source, data: Sequence[list[str]]) -> bool:
    """A first row in words that are not known here shows by being unlike the others."""
    if source.options.header is not None or len(data) < 2:
        return bool(source.options.header)
    first, roles = data[0], source.options.roles or _guess_roles([], data[1:])
    columns = dict(zip(roles, _columns(data[1:], len(roles)), strict=True))
    names = dict(zip(roles, first, strict=False))
    name, tags = names.get(Role.TAG, ""), list(filter(None, columns.get(Role.TAG, ())))
    if not tags:
        is_unlike = [role_named(cell) for cell in first if cell] == [Role.WORD]
    else:
        is_new = bool(name) and {name, name.upper()}.isdisjoint([*tags, *_usual_tags()])
        is_new &= "=" not in name  # It is a tag with features.
        has_known_name = any(role_named(cell) is not Role.SKIP for cell in first)
        is_only_small = name != name.upper() and all(tag == tag.upper() for tag in tags)
        is_unlike = is_new and (is_only_small or (has_known_name and len(name) > 3))
    numbering = (names.get(role, "") for role in (Role.SENTENCE, Role.INDEX))
    if is_unlike := is_unlike or any(name and not _LABEL.fullmatch(name) for name in numbering):
        source.note(f"begins with “{', '.join(first)[:60]}”, which was taken for a header")
    return is_unlike


def _columns(data: Sequence[list[str]], width: int) -> list[list[str]]:
    return [[cells[at] if at < len(cells) else "" for cells in data] for at in range(width)]


def _guess_roles(header: Sequence[str], data: Sequence[list[str]]) -> tuple[Role, ...]:
    """By the header's names, and for a word or a tag that it does not name, by the cells."""
    columns = _columns(data, max(map(len, [header, *data])))
    roles = [Role.SKIP] * len(columns)
    places = {_plain_name(cell): at for at, cell in reversed(list(enumerate(header)))}
    for name, role in _ROLE_OF_NAME.items():
        if name in places and role not in roles:
            roles[places[name]] = role
    if Role.INDEX in roles and Role.SENTENCE not in roles:  # An "id" may be the sentence's.
        at = roles.index(Role.INDEX)
        roles[at] = _numbering(columns[at]) or Role.INDEX
    free = [
        at for at, role in enumerate(roles) if role is Role.SKIP and set(columns[at]) - {"", "_"}
    ]
    features = [at for at in free if are_features(columns[at])]
    free = [at for at in free if at not in features]
    free = [at for at in free if at >= len(header) or not _NO_TAGS.match(_plain_name(header[at]))]
    if Role.WORD not in roles and Role.LEMMA in roles:  # The words of a list may be so called.
        at = roles.index(Role.LEMMA)
        if not any(other < at or are_lemmas_of(columns[at], columns[other]) for other in free):
            roles[at] = Role.WORD
    if Role.WORD not in roles and free:
        while len(free) > 1 and (kind := _numbering(columns[free[0]])) and kind not in roles:
            if len(free) == 2 and are_usual_tags(columns[free[1]]):
                break  # These numbers are words.
            roles[free.pop(0)] = kind
        is_reversed = len(free) > 1 and _are_tags_of(columns[free[0]], columns[free[-1]])
        roles[free.pop(-1 if is_reversed else 0)] = Role.WORD
    if Role.WORD in roles:
        words = columns[roles.index(Role.WORD)]
        lemmas = [at for at in free if are_lemmas_of(columns[at], words)]
        if lemmas and not header:
            roles[lemmas[0]] = Role.LEMMA
        tags = [at for at in free if at not in lemmas and not _are_no_tags(columns[at])]
        if tags and not _TAG_ROLES & set(roles):
            roles[next((at for at in tags if are_usual_tags(columns[at])), tags[0])] = Role.TAG
        elif features and not _TAG_ROLES & set(roles):
            roles[features.pop(0)] = Role.TAG  # With no other tags, these may be a tagset.
        elif not header and roles[-1] is Role.WORD:
            roles.append(Role.TAG)  # In case the tags begin further down.
    if features and Role.FEATS not in roles:
        roles[features[0]] = Role.FEATS
    return tuple(roles)


def _numbering(cells: Sequence[str]) -> Role | None:
    filled = list(filter(None, cells))
    n_repeats = sum(a == b for a, b in pairwise(filled))
    if len(filled) < 2 or not all(map(_NUMBER.fullmatch, filled)):
        has_runs = 2 * n_repeats > len(filled) and all(map(_LABEL.fullmatch, filled))
        return Role.SENTENCE if has_runs else None
    repeats = len(filled) < len(cells) or any(a == b != filled[0] for a, b in pairwise(filled))
    return Role.SENTENCE if repeats or 4 * n_repeats > len(filled) else Role.INDEX


@cache
def _usual_tags() -> frozenset[str]:
    return frozenset(tag for name in BUILT_IN for tag in load_tagset(name))


def are_usual_tags(cells: Sequence[str]) -> bool:
    known = [cell in _usual_tags() for cell in cells if cell[:1].isalpha()]
    return sum(known) > 0.8 * len(known)


def _are_tags_of(tags: Sequence[str], words: Sequence[str]) -> bool:
    if are_usual_tags(tags) != are_usual_tags(words):
        return are_usual_tags(tags)
    return 3 * len(set(tags)) < len(set(words))


def could_be(layer: Layer, cells: Sequence[str]) -> bool:
    """Whether these are features, or lemmas or glosses, rather than tags or counts."""
    if layer is Layer.FEATS:
        return are_features(cells)
    texts = [cell for cell in cells if any(map(str.isalpha, cell))]
    n_tags = sum(text.isupper() or "--" in text or "=" in text for text in texts)
    return 2 * n_tags < len(texts) and not are_usual_tags(texts)


def are_features(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell not in ("", "_", "-")]
    return 2 * sum(bool(parse_features(cell)) for cell in filled) > len(filled)


def are_lemmas_of(cells: Sequence[str], words: Sequence[str]) -> bool:
    def start(text: str) -> str:
        return "".join(filter(str.isalpha, normalize("NFD", text).lower()))[:2]

    pairs = [(start(a), start(b)) for a, b in zip(cells, words, strict=True) if start(a)]
    is_alike = sum(a == b for a, b in pairs) > 0.5 * len(pairs)
    return is_alike and not are_usual_tags(cells) and not all(cell.isupper() for cell in cells)


def _are_no_tags(cells: Sequence[str]) -> bool:
    """But phrases or counts."""
    return 2 * sum(" " in cell or cell.isdecimal() for cell in cells) > sum(map(bool, cells))
