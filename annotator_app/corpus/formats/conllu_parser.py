"""CoNLL-U's syntax: its sentences, rows and comments. Nothing else takes that text apart.

Any line may begin with byte-order marks and end in carriage returns. A row is a line that is
neither blank nor a comment: a word, a multiword token or an empty node.
"""

import re
from collections.abc import Callable, Iterator
from typing import Final

from annotator_app import limits
from annotator_app.files.text_encoding import BOM

Fields = tuple[str, ...]
"""The names of the columns."""

STANDARD: Final = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
NOTHING: Final = "_"
DECLARATION: Final = re.compile(rf"{BOM}?#[ \t]*global\.columns[ \t]*=(.*?)\r?(?:\n|\Z)")
_NO_ROW: Final = r"#|[ \t]*+\r*+$"
ROW: Final = re.compile(rf"^({BOM}*+)(?!{_NO_ROW})(.*[^\r\n])", re.MULTILINE)
COMMENT: Final = re.compile(rf"^{BOM}*+(#.*)", re.MULTILINE)
_WORD: Final = rf"{BOM}*+(?!{_NO_ROW}|[0-9]++[-.][0-9])"
_FIRST_WORD: Final = re.compile(f"^{_WORD}", re.MULTILINE)
_NEXT_WORD: Final = re.compile(f"\\n{_WORD}", re.MULTILINE)  # Found much sooner than with ^.
_BLANK_LINES: Final = re.compile(rf"\n{BOM}*+[ \t]*+\r*+\n(?:[{BOM} \t\r\n]*\n)?")


def split_sentences(text: str) -> Iterator[tuple[int, str]]:
    """Where each begins, and its text with the blank lines after it. Together they are `text`."""
    start, word = 0, _FIRST_WORD.search(text)
    while start < len(text):
        gap = word and _BLANK_LINES.search(text, word.end())
        word = gap and _NEXT_WORD.search(text, gap.end() - 1)
        stop = gap.end() if gap and word else len(text)
        yield start, text[start:stop]
        start = stop


def fields_of(text: str) -> Fields:
    declared = DECLARATION.match(text)
    return tuple(declared[1].split()) if declared else STANDARD


def lines_of(text: str) -> list[str]:
    return [line.lstrip(BOM).rstrip("\r") for line in text.split("\n")]


def cells_of(row: re.Match[str]) -> list[str]:
    return row[2].split("\t", limits.COLUMNS)


def rows_of(text: str) -> list[list[str]]:
    return list(map(cells_of, ROW.finditer(text)))


def is_word(cells: list[str]) -> bool:
    return cells[0].isdigit()


def edit_rows(text: str, edit: Callable[[list[str]], list[str]]) -> str:
    """With each row's cells as `edit` returns them, and every other character as it was."""
    return ROW.sub(lambda row: row[1] + "\t".join(edit(cells_of(row))), text)


def parse_comment(line: str) -> tuple[str, str | None]:
    """Its key and its value. One with no = is all key."""
    key, equals, value = line.removeprefix("#").partition("=")
    return key.strip(" \t"), value.strip(" \t\r") if equals else None


def metadata_of(text: str, key: str) -> str:
    """The first value that a comment gives it, or nothing."""
    comments = (parse_comment(line[1]) for line in COMMENT.finditer(text))
    return next((value.strip() for its_key, value in comments if its_key == key and value), "")
