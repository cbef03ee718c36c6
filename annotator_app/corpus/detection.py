"""Telling a file's format. Read as prose, any other would have its tags taken for words."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from annotator_app.corpus.decoding import BOM
from annotator_app.errors import UserError

_OTHER_SUFFIX: Final = re.compile(
    r"\.([ct]sv|xlsx?|jsonl?|xml|html?|mrg|pos|vrt|docx?|odt|rtf|pdf|gz|zip|roi)", re.IGNORECASE
)
_SAMPLE_CHARACTERS: Final = 20_000
_MOST: Final = 0.7
# With spaces for its tabs it is still meant as CoNLL-U, and that reader will say what is wrong.
_CONLLU_LINE: Final = re.compile(r"[0-9][0-9.-]*(?:\t[^\t]*){6,}|1(?: +\S+){8} +(?:_|\S+=\S+)")
_MARKUP: Final = re.compile(
    r"\(\s*\(?[A-Z][A-Z0-9=-]*\s+\(|<[?!]?[A-Za-z][^<>]*>\s*<|\[?\s*\{\s*\""
)
_TAB_COLUMNS: Final = re.compile(r"[^\t]{1,40}\t\S+(?:\t.*)?")
_OTHER_COLUMNS: Final = re.compile(r"\S{1,40}(?:[ ,;]\S+){0,3}[ ,;](\S*[^\W\d]\S*)")
_WORD_AND_TAG: Final = re.compile(r".+[/_][^/_]+|[\[\]]|=+")


def refuse_by_name(path: Path) -> None:
    if _OTHER_SUFFIX.fullmatch(path.suffix):
        raise _unsupported(path, f"is a {path.suffix} file")


def detect_format(path: Path, text: str) -> str:
    sample = text[:_SAMPLE_CHARACTERS].lstrip(BOM).strip()
    lines = [line.strip() for line in sample.split("\n") if line.strip() and line[0] != "#"]
    if path.suffix.lower() == ".conllu" or (lines and _CONLLU_LINE.fullmatch(lines[0])):
        return "conllu"
    if _MARKUP.match(sample):
        raise _unsupported(path, "looks like bracketed trees, XML or JSON")
    if _most(_TAB_COLUMNS, lines) or _ends_in_a_column_of_tags(lines):
        raise _unsupported(path, "looks like columns of words and tags")
    if _most(_WORD_AND_TAG, sample.split()):
        raise _unsupported(path, "looks like word/TAG text")
    return "text"


def _most(pattern: re.Pattern[str], strings: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(string)) for string in strings) > _MOST * len(strings)


def _ends_in_a_column_of_tags(lines: Sequence[str]) -> bool:
    """Short lines of verse end in all sorts of words. Tags are in capitals, or repeat."""
    rows = (_OTHER_COLUMNS.fullmatch(line) for line in lines if len(line) < 200)
    ends = Counter(row[1] for row in rows if row)
    in_capitals = sum(count for end, count in ends.items() if end.isupper())
    is_tags = in_capitals > _MOST * ends.total() or ends.total() > 5 * len(ends)
    return len(lines) > 1 and ends.total() > _MOST * len(lines) and is_tags


def _unsupported(path: Path, finding: str) -> UserError:
    return UserError(
        f"{path} {finding}, and only CoNLL-U and plain text can be read. "
        "If it is one of those, name its format."
    )
