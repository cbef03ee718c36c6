"""Tagsets: the built-in ones, files of them, and one to suit a corpus."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Final, Self

from annotator_app.corpus.decoding import BOM, line_error, read_text, split_lines
from annotator_app.errors import UserError

BUILT_IN: Final[Mapping[str, str]] = {"upos": "Universal POS", "penn": "Penn Treebank"}


class Tagset:
    """Case-sensitive tags with their descriptions. A tag keeps its index as others are added."""

    def __init__(self, descriptions: Mapping[str, str]) -> None:
        self.descriptions: Mapping[str, str] = dict(descriptions)
        self.names = tuple(descriptions)
        self.index: Mapping[str, int] = {name: index for index, name in enumerate(self.names)}

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        """In sorted order, with no descriptions."""
        return cls(dict.fromkeys(sorted(names), ""))

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self.index

    def lacks(self, names: Iterable[str]) -> list[str]:
        return sorted(set(names) - set(self.names))


def fault_of_new_tag(name: str, existing: Collection[str]) -> str | None:
    if not name:
        return "a tag needs a name"
    if name == "_":
        return "_ cannot be a tag, because in CoNLL-U it means none"
    if " " in name or not name.isprintable():
        return f"a tag cannot hold spaces or invisible characters, as {name!r} does"
    if name in existing:
        return f"the tagset already has {name}"
    return None


def load_tagset(name_or_path: str) -> Tagset:
    """A built-in tagset, or a file with a tag a line and, after a tab, its description."""
    path = Path(name_or_path)
    if name_or_path.lower() in BUILT_IN:
        resource = files("resources") / "tagsets" / f"{name_or_path.lower()}.tsv"
        return _parse(resource.read_text("utf-8"), path)
    if not path.exists():
        names = " and ".join(BUILT_IN)
        raise UserError(f"There is no tagset file {path}. The built-in tagsets are {names}.")
    if path.suffix.lower() == ".csv":
        raise UserError(f"{path}: a tagset file has a tag a line, with a tab before a description.")
    return _parse(read_text(path), path)


def _parse(text: str, path: Path) -> Tagset:
    descriptions: dict[str, str] = {}
    for number, line in enumerate(split_lines(text.lstrip(BOM)), 1):
        if line.strip():
            name, description, *_ = map(_unquoted, f"{line}\t".split("\t"))
            if fault := fault_of_new_tag(name, descriptions):
                raise line_error(path, number, fault)
            descriptions[name] = description
    if not descriptions:
        raise UserError(f"{path} holds no tags.")
    return Tagset(descriptions)


def _unquoted(cell: str) -> str:
    """Spreadsheets quote cells. No CSV reader will do here, since a lone quote can be a tag."""
    cell = cell.strip()
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def tagset_for(found: Collection[str]) -> tuple[str, Tagset]:
    """The first built-in tagset that holds all the tags found, else those tags; with a title."""
    for name, title in BUILT_IN.items():
        if not (tagset := load_tagset(name)).lacks(found):
            return title, tagset
    return "the tags found", Tagset.of(found)
