"""Telling a file's format. Read as prose, any other would have its tags taken for words."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final

import regex

from annotator_app.corpus.formats import conllu_parser, word_tag
from annotator_app.corpus.formats.plain_text import is_hard_wrapped
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.formats.tables import delimited
from annotator_app.corpus.segmenting import SENTENCE_END
from annotator_app.errors import UserError
from annotator_app.files.text_encoding import BOM, split_lines
from annotator_app.files.unpacking import ZIP

_FORMAT_OF_SUFFIX: Final = {
    **dict.fromkeys((".conllu", ".conllup", ".cupt"), "conllu"),
    **dict.fromkeys((".csv", ".tsv", ".vrt", ".vert"), "columns"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    ".mrg": "mrg",
}
_FIRST_IN_A_MODEL: Final = b"roi-model.json"
_FIRST_NAME_IN_A_ZIP: Final = 30
_OTHER_KINDS: Final = {
    ZIP: "is a zip archive or an office document. Unpack it, or save it as text or .xlsx",
    b"%PDF": "is a PDF. Save its text as plain text",
    b"{\\rtf": "is rich text. Save it as plain text",
    b"\xd0\xcf\x11\xe0": "is an old or a password-protected office file. Save it as text or .xlsx",
    b"SQLite format": "is a project or another database. Export its corpus first",
    b"BZh9": "is packed with bzip2. Unpack it first",
    b"\xfd7zXZ": "is packed with xz. Unpack it first",
}
_SAMPLE_CHARACTERS: Final = 20_000
_MOST: Final = 0.7
# With spaces for its tabs it is still meant as CoNLL-U, and that reader will say what is wrong.
_CONLLU_LINE: Final = re.compile(r"[0-9][0-9.-]*(?:\t[^\t]*){8,9}|1(?: +\S+){8} +(?:_|\S+=\S+)")
_TREE: Final = re.compile(r"(?:\*x\*.*\s*)*+\(\s*\(?[A-Z][A-Z0-9=-]*\s*\(")
_JSON: Final = re.compile(r"\[?\s*\{\s*\"")
_XML: Final = re.compile(r"<[?!]?[A-Za-z][^<>]*>\s*<|<\?xml")
_CHUNK_OR_RULE: Final = re.compile(r"\[ [^/]*/.* \]|={5,}")
_ANY_SEPARATOR: Final = re.compile(r"[ \t,;|] ?")
_ATTACHED_MARK: Final = regex.compile(
    r"[\p{L}\p{M}]{5}\.(?!\S)|[\p{L}\p{M}][,;?!)»”،؛؟।，、。](?!\S)|(?<!\S)[(«“]\p{L}"
)
_ATTACHED_STOP: Final = regex.compile(rf"(?r)\p{{L}}(?:{SENTENCE_END.pattern})$")


def detect_format(source: Source) -> str:
    if source.data.startswith(ZIP) and (source.suffix == ".xlsx" or b"xl/workbook" in source.data):
        return "xlsx"
    if source.data.startswith(ZIP) and source.data.startswith(
        _FIRST_IN_A_MODEL, _FIRST_NAME_IN_A_ZIP
    ):
        raise UserError(
            f"{source.path} is a saved model, and holds no corpus. "
            "To tag text with it, run: roi-annotator tag MODEL FILE OUT"
        )
    for signature, kind in _OTHER_KINDS.items():
        if source.data.startswith(signature):
            raise UserError(f"{source.path} {kind}.")
    sample = source.text[:_SAMPLE_CHARACTERS].lstrip(BOM).strip()
    lines = [line.strip() for line in delimited.sample_lines(source)]
    first = next((line for line in lines if not line.startswith("#")), "")
    if (declared := conllu_parser.fields_of(sample)) != conllu_parser.STANDARD:
        return "conllu" if declared[:1] == ("ID",) else "columns"
    if _CONLLU_LINE.fullmatch(first):
        return "conllu"
    if source.suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[source.suffix]
    if _XML.match(sample) and not _is_columns(lines):
        raise UserError(
            f"{source.path} looks like XML or HTML, of which only vertical files, with a word to a "
            "line, can be read. If it is plain text, name its format."
        )
    if _is_word_and_tag(lines):
        n_chunks = sum(bool(_CHUNK_OR_RULE.fullmatch(line)) for line in lines)
        return "pos" if 10 * n_chunks > len(lines) else "tagged"
    if _JSON.match(first):
        return "jsonl"
    if _TREE.match(sample):
        return "mrg"
    if _is_columns(lines):
        return "columns"
    return "tokens" if _is_tokenised([line.strip() for line in split_lines(sample)]) else "text"


def _is_word_and_tag(lines: Sequence[str]) -> bool:
    """Most words are tagged; or a few lines or full stops are; or many, in capitals."""
    kept = (line for line in lines if not line.startswith(("*x*", "=====")))
    rows = [[t for t in word_tag.TOKEN.findall(line) if t not in ("[", "]")] for line in kept]
    tokens = [token for row in rows for token in row]
    separator = word_tag.likeliest_separator(tokens)
    tags = word_tag.tags_among(tokens, separator)
    n_whole = sum(len(word_tag.tags_among(row, separator)) == len(row) > 3 for row in rows)
    in_capitals = sum(tag.isalpha() and tag.isupper() for tag in tags)
    marks = (token[2:] for token in tokens if token[:2] in (f".{separator}", f",{separator}"))
    n_marks = sum(bool(tag) and ("--" in tag or not tag[:2].islower()) for tag in marks)
    is_partly_tagged = n_whole + n_marks > 1 or in_capitals > max(0.25 * len(tokens), 2)
    is_table = _has_tabs(lines) or _is_list_with_tags(lines)
    return len(tags) > _MOST * len(tokens) or (is_partly_tagged and not is_table)


def _is_list_with_tags(lines: Sequence[str]) -> bool:
    is_list = sum(len(line.split()) == 1 for line in lines) > 0.95 * len(lines) > 10
    return is_list and delimited.guess_separator(lines) in (",", ";", "|")


def _has_tabs(lines: Sequence[str]) -> bool:
    """Short cells with tabs between them, and perhaps untagged words."""
    rows = [line.split("\t") for line in lines]
    n_tabbed = sum(len(row) > 1 and not any(map(_is_prose, row[:2])) for row in rows)
    n_lone = sum(len(line.split()) == 1 for line in lines)
    return n_tabbed > 0 and n_tabbed + n_lone > _MOST * len(lines)


def _is_columns(lines: Sequence[str]) -> bool:
    signs = (_has_tabs, _is_list_with_tags, _has_rows_of_full_stops, _ends_in_tags)
    has_header = delimited.separator_of_header(lines, "\t;,|") is not None
    return has_header or any(sign(lines) for sign in signs)


def _has_rows_of_full_stops(lines: Sequence[str]) -> bool:
    """Nowhere but in a list of words do lines begin with one."""
    n_stops = sum(bool(SENTENCE_END.fullmatch(_ANY_SEPARATOR.split(line)[0])) for line in lines)
    n_short = sum(len(line.split()) < 5 for line in lines)
    return 100 * n_stops >= len(lines) and n_short > 0.95 * len(lines) > 2


def _ends_in_tags(lines: Sequence[str]) -> bool:
    """Short lines of verse end in all sorts of words. Tags are in capitals, or repeat."""
    rows = (_ANY_SEPARATOR.split(line) for line in lines if not _is_prose(line))
    ends = Counter(row[-1] for row in rows if 1 < len(row) < 6 and any(map(str.isalpha, row[-1])))
    in_capitals = sum(count for end, count in ends.items() if end.isupper())
    are_tags = in_capitals > _MOST * ends.total() or ends.total() > 5 * len(ends)
    is_regular = len(lines) > 1 and delimited.guess_separator(lines) is not None
    return are_tags and is_regular and ends.total() > _MOST * len(lines)


def _is_prose(text: str) -> bool:
    n_spaces = text.count(" ")
    return len(text) > 100 or n_spaces > 4 or (n_spaces > 1 and bool(_ATTACHED_STOP.search(text)))


def _is_tokenised(lines: Sequence[str]) -> bool:
    """A sentence a line, with next to no punctuation that touches a word."""
    rows = [line.split() for line in lines if line]
    if len(rows) < 2 or is_hard_wrapped(lines):
        return False
    n_lone_ends = sum(any(map(SENTENCE_END.fullmatch, row[-2:])) for row in rows)
    n_inner_ends = sum(any(map(SENTENCE_END.fullmatch, row[:-2])) for row in rows)
    n_attached = sum(bool(_ATTACHED_MARK.search(line)) for line in lines)
    is_by_lines = n_lone_ends > 0.5 * len(rows) and n_inner_ends <= 0.15 * len(rows)
    return is_by_lines and n_attached <= 0.03 * len(rows)
