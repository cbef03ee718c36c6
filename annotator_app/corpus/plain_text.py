"""Untagged text: prose, or a sentence a line."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, pairwise
from pathlib import Path
from typing import Final

import regex

from annotator_app.corpus import conllu
from annotator_app.corpus.decoding import BOM, split_lines
from annotator_app.corpus.segmenting import SENTENCE_END, Segmenter, Span
from annotator_app.corpus.sentence import Sentence
from annotator_app.errors import Progress

_SPACES: Final = regex.compile(rf"[\s\u200b{BOM}]+")
_ENDS_A_SENTENCE: Final = regex.compile(rf"(?r)(?:{SENTENCE_END.pattern})$")


def read_prose(text: str, path: Path, progress: Progress) -> Iterator[Sentence]:
    lines = _lines(text)
    if _is_hard_wrapped(lines):
        lines = [run.strip().replace("\n", " ") for run in "\n".join(lines).split("\n\n")]
    segmenter = Segmenter(lines, progress)
    return _sentences(lines, segmenter.sentences, segmenter, path, progress)


def read_lines(text: str, path: Path, progress: Progress) -> Iterator[Sentence]:
    lines = _lines(text)
    segmenter = Segmenter(lines, progress)
    return _sentences(lines, lambda line: [(0, len(line))], segmenter, path, progress)


def _lines(text: str) -> list[str]:
    return [_SPACES.sub(" ", line).strip() for line in split_lines(text)]


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether the text marks its sentence ends, and most of its lines break somewhere else."""
    broken = [line for line, following in pairwise(lines) if line and following]
    at_sentence_end = sum(bool(_ENDS_A_SENTENCE.match(line)) for line in broken)
    marks = sum(len(SENTENCE_END.findall(line)) for line in lines)
    return 2 * at_sentence_end < len(broken) <= 5 * marks


def _sentences(
    paragraphs: list[str],
    split: Callable[[str], Iterable[Span]],
    segmenter: Segmenter,
    path: Path,
    progress: Progress,
) -> Iterator[Sentence]:
    numbers = count(1)
    stem = _SPACES.sub("_", path.stem)
    for done, paragraph in enumerate(paragraphs):
        for span in split(paragraph):
            progress((done + span[0] / max(len(paragraph), 1)) / len(paragraphs))
            if words := segmenter.words(paragraph, span):
                yield conllu.compose(
                    f"{stem}-{next(numbers)}",
                    paragraph[words[0][0] : words[-1][1]],
                    [paragraph[start:stop] for start, stop in words],
                    [paragraph[stop : stop + 1] in ("", " ") for _, stop in words],
                )
