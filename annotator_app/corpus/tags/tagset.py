"""Tagsets: the built-in ones, files of them, and one to suit a corpus."""

import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Final, NamedTuple, Self
from unicodedata import normalize

from annotator_app import limits
from annotator_app.corpus.formats.tables.formulas import as_cells
from annotator_app.corpus.tags.categories import (
    FILLER,
    Categories,
    as_rows,
    described,
    from_json,
    is_category,
    is_well_formed,
    parse_categories,
    to_json,
)
from annotator_app.corpus.tags.tag_files import (
    TITLE_ROWS,
    Row,
    first_cells_if_csv,
    is_csv,
    read_text,
    rows_of,
)
from annotator_app.errors import UserError
from annotator_app.files.atomic_write import replacing
from annotator_app.files.text_encoding import BOM, line_error

BUILT_IN: Final[Mapping[str, str]] = {
    "upos": "Universal POS",
    "penn": "Penn Treebank",
    "perseus": "Perseus",
}
_HEADINGS: Final = {
    "name": ("tag", "name", "label", "pos"),
    "description": ("description", "meaning", "definition"),
    "example": ("example", "examples"),
    "key": ("key", "shortcut", "hotkey"),
}
_FEWEST_TO_COMPARE: Final = 4
_MOST: Final = 0.95
"""Of a corpus's tags, for it to be given a positional tagset's categories. A few are slips."""
_FIELD_OF_HEADING: Final = {text: field for field, texts in _HEADINGS.items() for text in texts}


def composed(text: str) -> str:
    """For comparing what is typed. Tags are stored as they were written."""
    return normalize("NFC", text)


def folded(text: str) -> str:
    """In no case, and with accents apart, so that a letter also finds its accented forms."""
    return normalize("NFD", normalize("NFD", text).casefold())


class Tag(NamedTuple):
    name: str
    description: str = ""
    example: str = ""
    key: str = ""
    """A character that gives a word this tag at once."""

    @property
    def explanation(self) -> str:
        example = f"({self.example})" if self.example else ""
        return f"{self.description} {example}".strip()


class Tagset:
    """Case-sensitive tags. A tag keeps its index as others are added."""

    def __init__(
        self, tags: Iterable[Tag] = (), warnings: Sequence[str] = (), categories: Categories = ()
    ) -> None:
        self.categories = categories  # Of a positional tagset, one for each position.
        self.warnings = warnings  # About the file that it was just read from.
        self.tags: Mapping[str, Tag] = {tag.name: tag for tag in tags}
        self.names = tuple(self.tags)
        self.index: Mapping[str, int] = {name: index for index, name in enumerate(self.names)}
        self.by_key: Mapping[str, str] = {
            composed(tag.key): tag.name for tag in self.tags.values() if tag.key
        }

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        """In sorted order, with no descriptions."""
        return cls(map(Tag, sorted(names)))

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self.index

    def allows(self, name: str) -> bool:
        """Whether it is listed, or is a combination of the categories' values that may join."""
        return name in self.index or is_well_formed(name, self.categories)

    def explanation(self, name: str) -> str:
        """Its own, or else the names of its values."""
        own = self.tags[name].explanation if name in self.tags else ""
        return own or described(name, self.categories)

    def categories_json(self) -> str | None:
        """None if it has no categories."""
        return to_json(self.categories)

    def with_categories_json(self, text: str | None) -> "Tagset":
        return Tagset(self.tags.values(), self.warnings, from_json(text)) if text else self

    def lacks(self, names: Iterable[str]) -> list[str]:
        return sorted(set(names) - set(self.names))

    def fault_of(self, tag: Tag, instead_of: str | None = None) -> str | None:
        """Why it cannot join the tagset, or take the place of another."""
        if fault := limits.fault_of_tagset(len(self) + (instead_of is None)):
            return fault
        if tag.name != instead_of and (fault := fault_of_new_tag(tag.name, self.index)):
            return fault
        return _fault_of_key(tag.key, self.by_key, instead_of)

    def search(self, query: str) -> list[str]:
        """The tags whose name or explanation holds every word of the query, names first."""
        terms = folded(query).split()

        def order(tag: Tag) -> tuple[bool, ...]:
            name, whole = folded(tag.name), "".join(terms)
            words = f" {folded(self.explanation(tag.name))}"
            return (
                composed(tag.name) != composed(query.strip()),
                name != whole,
                name.replace(FILLER, "") != whole,
                not name.startswith(whole),
                not all(term in name or f" {term}" in words for term in terms),
            )

        texts = (
            (tag, folded(f"{name} {name.replace(FILLER, '')} {self.explanation(name)}"))
            for name, tag in self.tags.items()
        )
        found = (tag for tag, text in texts if all(term in text for term in terms))
        return [tag.name for tag in sorted(found, key=order)]


def fault_of_new_tag(name: str, existing: Collection[str]) -> str | None:
    if not name:
        return "a tag needs a name"
    if name == "_":
        return "_ cannot be a tag, because in CoNLL-U it means none"
    if " " in name or not name.isprintable():
        return f"a tag cannot hold spaces or invisible characters, as {name[:60]!r} does"
    if name in existing:
        return f"the tagset already has {name}"
    return limits.fault_of_size(1, "", name)


def _fault_of_key(key: str, by_key: Mapping[str, str], owner: str | None) -> str | None:
    if (key := composed(key)) and (len(key) > 1 or key.isspace() or not key.isprintable()):
        return f"a tag's key is one character, and not {key[:20]!r}"
    if by_key.get(key, owner) != owner:
        return f"the key {key} already belongs to {by_key[key]}"
    return None


def load_tagset(name_or_path: str) -> Tagset:
    """A built-in tagset, or a file with a tag a row."""
    path = Path(name_or_path)
    if name_or_path.lower() in BUILT_IN:
        resource = files("resources") / "tagsets" / f"{name_or_path.lower()}.tsv"
        return _parse(resource.read_text("utf-8"), path, [])
    if not path.exists():
        names = ", ".join(BUILT_IN)
        raise UserError(f"There is no tagset file {path}. The built-in tagsets are {names}.")
    text, warnings = read_text(path)
    return _parse(text, path, warnings)


def save_tagset(tagset: Tagset, path: Path) -> None:
    with replacing(path) as out:
        out.write(BOM)  # Or Excel would not read it as UTF-8.
        writer = csv.writer(out)
        writer.writerow(headings[0] for headings in _HEADINGS.values())
        writer.writerows(map(as_cells, [*as_rows(tagset.categories), *tagset.tags.values()]))


def _parse(text: str, path: Path, warnings: Sequence[str]) -> Tagset:
    # Tags such as n,sg and n,pl have commas too, but they share their beginnings and lack spaces.
    firsts = first_cells_if_csv(text)
    as_csv = is_csv(path) or (bool(firsts) and (" " in text or len(set(firsts)) == len(firsts)))
    every_row = list(rows_of(text, path, as_csv=as_csv))
    categories = parse_categories([row for row in every_row if is_category(row[1])], path)
    header, rows = _table(_without_categories(every_row), as_csv)
    fields = header or Tag._fields[: None if as_csv else 2]
    tags: dict[str, Tag] = {}
    by_key: dict[str, str] = {}
    for line, cells in rows:
        if as_csv and any(cells[len(fields) :]):
            raise line_error(path, line, "this row has too many cells. Put quotes around commas")
        given = {field: cell for field, cell in zip(fields, cells, strict=False) if field}
        tag = Tag(**{"name": "", **given})
        if fault := fault_of_new_tag(tag.name, tags) or _fault_of_key(tag.key, by_key, None):
            if " " in tag.name and not (tags or header):
                fault += ". The tag comes first in a row, and a title needs an empty row below it"
            raise line_error(path, line, fault)
        tags[tag.name] = tag
        by_key |= {tag.key: tag.name} if tag.key else {}
    if not (tags or categories):
        raise UserError(f"{path} holds no tags.")
    if fault := limits.fault_of_tagset(len(tags)):
        raise UserError(f"{path}: {fault}.")
    return Tagset(tags.values(), warnings, categories)


def _without_categories(rows: Sequence[Row]) -> list[Row]:
    """Or any title or header that they have."""
    first = next((n for n, (_, cells) in enumerate(rows) if is_category(cells)), 0)
    above = [
        (line, cells)
        for line, cells in rows[:first]
        if " " not in cells[0] and cells[0].casefold() not in ("position", "category")
    ]
    return above + [row for row in rows[first:] if not is_category(row[1])]


def _table(rows: Sequence[Row], as_csv: bool) -> tuple[list[str] | None, Sequence[Row]]:
    """The field that each column holds if a header says so, and the rows of tags."""
    cells = [its_cells for _, its_cells in rows]
    start, is_all_title = 0, True
    for at, (line, first) in enumerate(rows[:TITLE_ROWS]):
        fields = [_FIELD_OF_HEADING.get(cell.casefold(), "") for cell in first]
        # One heading alone could be a tag, as POS is.
        is_plain = is_all_title and as_csv and first[0].casefold() == "tag"
        if "name" in fields and (len(set(fields) - {""}) > 1 or is_plain):
            return fields, rows[at + 1 :]
        if is_all_title and any(first[1:]) and _has_foreign_header(cells[at:]):
            return None, rows[at + 1 :]
        is_all_title = is_all_title and _could_be_a_title(cells[at:])
        # With no header, only a gap or a # tells a title from a row that lacks its separator.
        has_gap = any(below > line + 1 for below, _ in rows[at + 1 : at + 2])
        if is_all_title and (has_gap or first[0].startswith("#")):
            start = at + 1
    # If no row could be a tag, these are no title but rows without their separators.
    return None, rows if is_all_title else rows[start:]


def _could_be_a_title(rows: Sequence[Sequence[str]]) -> bool:
    """The first: a phrase, or a lone capitalised word above tags that are all in capitals."""
    text, *others = rows[0]
    return " " in text or (not any(others) and _has_foreign_header([[text, ""], *rows[1:]]))


def _has_foreign_header(rows: Sequence[Sequence[str]]) -> bool:
    """A row of capitalised words, above tags that are all in capitals."""
    if len(rows) < _FEWEST_TO_COMPARE or len(rows[0]) < 2:
        return False
    is_title = rows[0][0].istitle() and rows[0][0].isalpha() and len(rows[0][0]) > 3
    is_title &= all(cell[:1].isupper() for cell in rows[0] if cell)
    return is_title and all(cells[0] == cells[0].upper() for cells in rows[1:])


def tagset_for(found: Collection[str]) -> tuple[str, Tagset]:
    """The first built-in tagset that holds all the tags found, else those tags; with a title."""
    for name, title in BUILT_IN.items():
        if not (tagset := load_tagset(name)).lacks(found):
            return title, tagset
        if tagset.categories and sum(map(tagset.allows, found)) > _MOST * len(found):
            return title, Tagset(map(Tag, sorted(found)), categories=tagset.categories)
    return "the tags found", Tagset.of(found)
