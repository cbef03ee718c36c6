"""One CoNLL-U sentence as linked rows, which are numbered afresh when it is written."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Final, Self

from annotator_app.corpus.formats.conllu_parser import (
    NOTHING,
    ROW,
    fields_of,
    lines_of,
    parse_comment,
    rows_of,
)
from annotator_app.errors import UserError
from annotator_app.files.text_encoding import BOM

_NO_SPACE: Final = "SpaceAfter=No"
_IDS_IN_MISC: Final = re.compile(r"(?:(?<=CopyOf=)|(?<=CxnElt=)|(?<=,))[0-9]+(?:\.[0-9]+)?(?=:|$)")
_LINKING_MISC: Final = ("CopyOf=", "CxnElt=")


@dataclass(eq=False)
class Row:
    """A word, an empty node, or a multiword token.

    Attributes:
        cells: By column. ID, HEAD and DEPS are as they were read, or stale.
        words: Of a multiword token.
        links: The rows that its MISC names, by the ids that it names them with.
        gap: Of a token, the white space after it in the text.
    """

    cells: dict[str, str]
    head: "Row | None" = None
    deps: list[tuple["Row", str]] = field(default_factory=list)
    words: list["Row"] = field(default_factory=list)
    links: dict[str, "Row"] = field(default_factory=dict)
    gap: str = " "

    @property
    def form(self) -> str:
        return self.cells["FORM"]

    @property
    def is_word(self) -> bool:
        return self.cells["ID"].isdigit()

    @property
    def misc(self) -> list[str]:
        text = self.cells.get("MISC", NOTHING)
        return [] if text == NOTHING else text.split("|")

    def set(self, column: str, value: str) -> None:
        """Unless there is no such column."""
        if column in self.cells:
            self.cells[column] = value or NOTHING

    def attribute(self, name: str) -> str | None:
        """From MISC."""
        prefix = f"{name}="
        return next((item[len(prefix) :] for item in self.misc if item.startswith(prefix)), None)

    def set_attribute(self, name: str, value: str | None) -> None:
        if value != self.attribute(name):
            others = [item for item in self.misc if not item.startswith(f"{name}=")]
            self.set("MISC", "|".join([*others, *[f"{name}={value}"] * (value is not None)]))

    def set_gap(self, gap: str) -> None:
        self.gap = gap
        self.set_attribute("SpaceAfter", None if gap else "No")

    def hand_gap_to(self, other: "Row") -> None:
        other.set_gap(self.gap)
        other.set_attribute("SpacesAfter", self.attribute("SpacesAfter"))
        self.set_attribute("SpacesAfter", None)


ROOT: Final = Row({"ID": "0"})


@dataclass(eq=False)
class Tree:
    """Whatever is not changed is written as it was read."""

    comments: list[str]
    rows: list[Row]
    mark: str = ""
    """Any byte-order mark."""
    newline: str = "\n"
    tail: str = "\n\n"
    """From the end of the last row."""

    @classmethod
    def parse(cls, source: str) -> Self:
        """Without links between rows, which a damaged sentence can be shown without."""
        fields, body = fields_of(source), source.lstrip(BOM)
        newline = "\r\n" if "\r\n" in body else "\n"
        rows = [Row(dict(zip(fields, cells, strict=True))) for cells in rows_of(body)]
        lines = lines_of(body)
        last_row = next(n for n in reversed(range(len(lines))) if ROW.match(lines[n]))
        comments = [line for line in lines[:last_row] if not ROW.match(line)]
        tail = "".join(newline + line for line in lines[last_row + 1 :])
        tree = cls(comments, rows, source[: len(source) - len(body)], newline, tail)
        words = tree.words
        for row in rows:
            if "-" in row.cells["ID"]:
                first, last = map(int, row.cells["ID"].split("-"))
                row.words = words[max(first - 1, 0) : last]
        tree._find_gaps()
        return tree

    @classmethod
    def linked(cls, source: str) -> Self:
        tree = cls.parse(source)
        by_id = {row.cells["ID"]: row for row in [ROOT, *tree.rows]}

        def named(row: Row, number: str) -> Row:
            if number not in by_id:
                raise UserError(f"“{row.form}” depends on word {number}, which does not exist.")
            return by_id[number]

        for row in tree.rows:
            if (head := row.cells.get("HEAD", NOTHING)) != NOTHING:
                row.head = named(row, head)
            if (deps := row.cells.get("DEPS", NOTHING)) != NOTHING:
                edges = (edge.partition(":") for edge in deps.split("|"))
                row.deps = [(named(row, number), relation) for number, _, relation in edges]
            numbers = (n for item in _linking(row) for n in _IDS_IN_MISC.findall(item))
            row.links = {number: by_id[number] for number in numbers if number in by_id}
            if "-" in row.cells["ID"] and not row.words:
                raise UserError(f"The multiword token {row.cells['ID']} has no words.")
        return tree

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.is_word]

    def tokens(self) -> Iterator[Row]:
        """What is written in the text: multiword tokens, and the words outside them."""
        inside = {word for row in self.rows for word in row.words}
        return (row for row in self.rows if row.words or (row.is_word and row not in inside))

    def token_of(self, word: Row) -> Row:
        return next((row for row in self.rows if word in row.words), word)

    def all_metadata(self) -> Iterator[tuple[str, str]]:
        """The comments that have a key and a value."""
        parsed = map(parse_comment, self.comments)
        return ((key, value) for key, value in parsed if value is not None)

    def metadata(self, key: str) -> str | None:
        return next((value for its_key, value in self.all_metadata() if its_key == key), None)

    def set_metadata(self, key: str, value: str) -> None:
        """If it has one of that key."""
        for n, comment in enumerate(self.comments):
            if key_of(comment) == key and self.metadata(key) != value:
                self.comments[n] = f"# {key} = {value}"

    def write(self) -> str:
        self.set_metadata("text", "".join(row.form + row.gap for row in self.tokens()).strip())
        numbers, n_words, n_empty = {ROOT: (0, 0)}, 0, 0
        for row in self.rows:
            if not row.words:
                n_words, n_empty = (n_words + 1, 0) if row.is_word else (n_words, n_empty + 1)
                numbers[row] = n_words, n_empty

        def id_of(row: Row) -> str:
            if row.words:
                return f"{id_of(row.words[0])}-{id_of(row.words[-1])}"
            return "{}.{}".format(*numbers[row]).removesuffix(".0")

        for row in self.rows:
            edges = sorted({(numbers[head], relation, id_of(head)) for head, relation in row.deps})
            row.set("ID", id_of(row))
            row.set("HEAD", id_of(row.head) if row.head else "")
            row.set("DEPS", "|".join(f"{head}:{relation}" for _, relation, head in edges))
            _relink(row, id_of)
        lines = [*self.comments, *("\t".join(row.cells.values()) for row in self.rows)]
        return self.mark + self.newline.join(lines) + self.tail

    def _find_gaps(self) -> None:
        """From the text where it spells out the tokens, since many files mark no spacing."""
        tokens, text, at, gaps = list(self.tokens()), self.metadata("text") or "", 0, []
        for token in tokens:
            token.gap = "" if _NO_SPACE in token.misc else " "
            if text.startswith(token.form, at):
                start = at = at + len(token.form)
                while text[at : at + 1].isspace():
                    at += 1
                gaps.append(text[start:at])
        if len(gaps) == len(tokens) and at == len(text):
            for token, gap in zip(tokens[:-1], gaps, strict=False):
                token.gap = gap


def key_of(comment: str) -> str:
    return parse_comment(comment)[0].lstrip("# \t")


def _linking(row: Row) -> list[str]:
    return [item for item in row.misc if item.startswith(_LINKING_MISC)]


def _relink(row: Row, id_of: Callable[[Row], str]) -> None:
    def renumbered(number: re.Match[str]) -> str:
        return id_of(row.links[number[0]]) if number[0] in row.links else number[0]

    linking = _linking(row)
    items = (_IDS_IN_MISC.sub(renumbered, item) if item in linking else item for item in row.misc)
    row.set("MISC", "|".join(items))
