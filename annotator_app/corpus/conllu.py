"""CoNLL-U. A sentence keeps its source text, so whatever is not edited comes back unchanged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, TextIO

from annotator_app.corpus.decoding import BOM, line_error
from annotator_app.corpus.sentence import Column, Sentence, TaggedSentence, Tags
from annotator_app.errors import Progress

_N_FIELDS: Final = 10
_FORM: Final = 1
_FIELD_OF: Final = {Column.UPOS: 3, Column.XPOS: 4}
_NOTHING: Final = "_"
_RANGE_OR_EMPTY_NODE: Final = re.compile(r"[0-9]+[-.][0-9]+")
_WORD_LINE: Final = re.compile(rf"^{BOM}*[0-9]+\t.*", re.MULTILINE)
_FIRST_TOKEN_LINE: Final = re.compile(rf"(?:^|(?<={BOM}))[0-9].*?(\r?)$", re.MULTILINE)
_ENDS_IN_BLANK_LINE: Final = re.compile(r"\n[ \t\r]*\n\Z")
_PREDICTED: Final = "# tags = predicted"
_PREDICTED_LINE: Final = re.compile(rf"(?:^|(?<={BOM})){_PREDICTED}\r?\n", re.MULTILINE)


@dataclass
class _Block:
    lines: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    ended: bool = False

    def sentence(self, default_name: str) -> Sentence:
        source = "".join(self.lines)
        return Sentence(
            _comment(source, "sent_id") or default_name,
            tuple(row[_FORM] for row in self.rows),
            self._tags(Column.UPOS),
            self._tags(Column.XPOS),
            source,
        )

    def _tags(self, column: Column) -> Tags:
        at = _FIELD_OF[column]
        return tuple(None if row[at] == _NOTHING else row[at] for row in self.rows)


def read(text: str, path: Path, progress: Progress) -> Iterator[Sentence]:
    if "\r" in text and "\n" not in text:
        raise line_error(path, 1, "lines end in carriage returns, but CoNLL-U needs line feeds")
    for number, block in enumerate(_blocks(text, path, progress), 1):
        yield block.sentence(f"{path.stem}-{number}")


def _blocks(text: str, path: Path, progress: Progress) -> Iterator[_Block]:
    block = _Block()
    comments: list[str] = []  # After a blank line: the next sentence's, if there is one.
    for number, match in enumerate(re.finditer(r"[^\n]*\n|[^\n]+", text), 1):
        line = match[0]
        content = line.lstrip(BOM).rstrip("\r\n")
        if not content.strip(" \t"):
            (comments or block.lines).append(line)
            block.ended = bool(block.rows)
        elif content.startswith("#"):
            (comments if block.ended else block.lines).append(line)
        else:
            if block.ended:
                yield block
                progress(match.start() / len(text))
                block, comments = _Block(comments), []
            fields = content.split("\t")
            if fault := _fault(fields, len(block.rows) + 1):
                raise line_error(path, number, fault)
            block.lines.append(line)
            if fields[0].isdigit():
                block.rows.append(fields)
    if block.rows:
        block.lines += comments
        yield block


def _fault(fields: list[str], expected_id: int) -> str | None:
    if len(fields) != _N_FIELDS:
        return f"CoNLL-U has {_N_FIELDS} columns divided by tabs, but this line has {len(fields)}"
    if fields[0] != str(expected_id):
        if _RANGE_OR_EMPTY_NODE.fullmatch(fields[0]):
            return None
        hint = " (is a blank line missing before this sentence?)" if fields[0] == "1" else ""
        return f"expected word number {expected_id}, but found {fields[0][:20]!r}{hint}"
    if not fields[_FORM].strip(" "):
        return "the word is empty"
    for column, at in _FIELD_OF.items():
        if not fields[at].strip(" "):
            return f"the {column.name} column is empty; write _ for no tag"
    return None


def _comment(source: str, key: str) -> str | None:
    match = re.search(rf"^{BOM}*#[ \t]*{key}[ \t]*=(.*)", source, re.MULTILINE)
    return match[1].strip() if match else None


def running_text(source: str) -> str:
    """The sentence as a reader would see it."""
    forms = (line.split("\t")[_FORM] for line in _WORD_LINE.findall(source))
    return _comment(source, "text") or " ".join(forms)


def compose(name: str, text: str, words: Sequence[str], spaced: Sequence[bool]) -> Sentence:
    """An untagged sentence from another format. `spaced` says which words a space follows."""
    lines = [f"# sent_id = {name}", f"# text = {text}"]
    for number, (word, space) in enumerate(zip(words, spaced, strict=True), 1):
        misc = _NOTHING if space else "SpaceAfter=No"
        lines.append("\t".join([str(number), word, *[_NOTHING] * (_N_FIELDS - 3), misc]))
    untagged = (None,) * len(words)
    return Sentence(name, tuple(words), untagged, untagged, "\n".join(lines) + "\n\n")


def retagged(source: str, column: Column, tags: Tags, *, clear_others: bool = False) -> str:
    """`source` with the tags in their column. A word with None keeps what it has there."""
    remaining = iter(tags)

    def retag(line: re.Match[str]) -> str:
        fields, at = line[0].split("\t"), _FIELD_OF[column]
        fields[at] = next(remaining) or (_NOTHING if clear_others else fields[at])
        return "\t".join(fields)

    return _WORD_LINE.sub(retag, source)


def is_predicted(source: str) -> bool:
    return _PREDICTED in source and bool(_PREDICTED_LINE.search(source))


def unmarked(source: str) -> str:
    return _PREDICTED_LINE.sub("", source)


def marked_as_predicted(source: str) -> str:
    if is_predicted(source):
        return source
    return _FIRST_TOKEN_LINE.sub(rf"{_PREDICTED}\1\n\g<0>", source, count=1)


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    previous = None
    for sentence in sentences:
        source = sentence.conllu
        if previous is not None:
            # Where two files meet, the first may lack its blank line and the second have a BOM.
            source = source.lstrip(BOM)
            if not _ENDS_IN_BLANK_LINE.search(previous):
                out.write("\n" if previous.endswith("\n") else "\n\n")
        out.write(source)
        previous = source
