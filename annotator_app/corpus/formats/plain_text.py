"""Untagged text: prose, a sentence a line, or that with its words already split."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Final, NamedTuple

import regex

from annotator_app import limits
from annotator_app.corpus.formats.read_options import Tokenizer
from annotator_app.corpus.formats.sample import Sample
from annotator_app.corpus.formats.sentence_builder import SentenceBuilder
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.formats.word_tag import TOKEN
from annotator_app.corpus.segmenting import SENTENCE_END, Segmenter, Span
from annotator_app.corpus.sentence import Sentence
from annotator_app.files.text_encoding import BOM, split_lines

_ODD_SPACES: Final = regex.compile(rf"(?! [^\s\u200b{BOM}])[\s\u200b{BOM}]+")
_ENDS_A_SENTENCE: Final = regex.compile(rf"(?r)(?:{SENTENCE_END.pattern})$")
_ATTACHED_MARK: Final = regex.compile(
    r"[\p{L}\p{M}]{5}\.(?!\S)|[\p{L}\p{M}][,;?!)»”،؛؟।，、。](?!\S)|(?<!\S)[(«“]\p{L}"
)
_LONGEST_RUN: Final = 20 * limits.CHARACTERS_IN_A_WORD
_ENDLESS_RUN: Final = re.compile(rf"(?<!\S)\S{{{_LONGEST_RUN}}}")


class _Paragraph(NamedTuple):
    line: int
    text: str


def read_prose(source: Source) -> Iterator[Sentence]:
    paragraphs = _lines(source)
    if _is_hard_wrapped([line.text for line in paragraphs]):
        runs = (list(run) for _, run in groupby(paragraphs, lambda line: bool(line.text)))
        paragraphs = [_Paragraph(run[0].line, " ".join(line.text for line in run)) for run in runs]
    segmenter = _segmenter(source, paragraphs)
    return _sentences(source, paragraphs, segmenter.sentences, segmenter)


def read_lines(source: Source) -> Iterator[Sentence]:
    lines = _lines(source)
    return _sentences(source, lines, lambda line: [(0, len(line))], _segmenter(source, lines))


def detect_tokens(sample: Sample) -> bool:
    """A sentence a line, with next to no punctuation that touches a word."""
    lines = [line.strip() for line in split_lines(sample.text)]
    rows = [line.split() for line in lines if line]
    if len(rows) < 2 or _is_hard_wrapped(lines):
        return False
    n_lone_ends = sum(any(map(SENTENCE_END.fullmatch, row[-2:])) for row in rows)
    n_inner_ends = sum(any(map(SENTENCE_END.fullmatch, row[:-2])) for row in rows)
    n_attached = sum(bool(_ATTACHED_MARK.search(line)) for line in lines)
    is_by_lines = n_lone_ends > 0.5 * len(rows) and n_inner_ends <= 0.15 * len(rows)
    return is_by_lines and n_attached <= 0.03 * len(rows)


def read_tokens(source: Source) -> Iterator[Sentence]:
    builder = SentenceBuilder(source)
    for number, line in source.lines():
        for token in TOKEN.finditer(line):
            builder.add(number, token[0])
        yield from builder.finish()


def _is_hard_wrapped(lines: Sequence[str]) -> bool:
    """Whether the text marks its sentence ends, and most of its lines break somewhere else."""
    broken = [line for line, following in pairwise(lines) if line and following]
    at_sentence_end = sum(bool(_ENDS_A_SENTENCE.match(line)) for line in broken)
    if 2 * at_sentence_end >= len(broken):
        return False
    return len(broken) <= 5 * sum(1 for line in lines for _ in SENTENCE_END.finditer(line))


def _lines(source: Source) -> list[_Paragraph]:
    """Of a run of blank ones, only the first."""
    lines: list[_Paragraph] = []
    for number, line in enumerate(split_lines(source.text), 1):
        if len(line) >= _LONGEST_RUN and (fault := _fault_of_long_line(line)):
            raise source.error(number, fault)
        if (text := _ODD_SPACES.sub(" ", line).strip()) or (lines and lines[-1].text):
            lines.append(_Paragraph(number, text))
    return lines


def _fault_of_long_line(line: str) -> str | None:
    """What is sure to pass a limit is refused before the slow work of splitting."""
    for start in range(0, len(line), 2 * _LONGEST_RUN):
        stretch = line[start : start + 3 * _LONGEST_RUN]
        if _ENDLESS_RUN.search(stretch):
            fault = f"there is no space in {_LONGEST_RUN:,} characters, which is the limit"
            return f"{fault}. Words must be separated by spaces"
        n_words = 0 if SENTENCE_END.search(stretch) else len(_ODD_SPACES.sub(" ", stretch).split())
        if too_long := limits.fault_of_size(n_words, ""):
            return too_long
    return None


def _segmenter(source: Source, paragraphs: Sequence[_Paragraph]) -> Segmenter:
    tokenizer = source.options.tokenizer or Tokenizer.UNICODE
    source.record_options(tokenizer=tokenizer)
    return Segmenter([paragraph.text for paragraph in paragraphs], tokenizer, source.progress)


def _sentences(
    source: Source,
    paragraphs: Sequence[_Paragraph],
    split: Callable[[str], Iterable[Span]],
    segmenter: Segmenter,
) -> Iterator[Sentence]:
    builder = SentenceBuilder(source)
    for done, (line, text) in enumerate(paragraphs):
        for span in split(text):
            source.progress((done + span[0] / max(len(text), 1)) / len(paragraphs))
            for start, stop in segmenter.words(text, span):
                builder.add(line, text[start:stop])
                if text[stop : stop + 1] not in ("", " "):
                    builder.join()
            yield from builder.finish()
