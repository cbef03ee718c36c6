"""Reading a corpus file in whichever format it has."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app.corpus import conllu, plain_text
from annotator_app.corpus.decoding import read_text
from annotator_app.corpus.detection import detect_format, refuse_by_name
from annotator_app.corpus.sentence import Column, Sentence
from annotator_app.errors import Progress, UserError, no_progress, part_of


class Reader(NamedTuple):
    title: str
    read: Callable[[str, Path, Progress], Iterator[Sentence]]


READERS: Final[Mapping[str, Reader]] = {
    "conllu": Reader("CoNLL-U", conllu.read),
    "text": Reader("Plain text", plain_text.read_prose),
    "lines": Reader("Plain text, a sentence a line", plain_text.read_lines),
}

_LONG_SENTENCE: Final = 300
_LONG_MEAN_WORD: Final = 7
_UNSPACED_SCRIPT: Final = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")


@dataclass(frozen=True)
class Document:
    """A file, read whole."""

    name: str
    format: str
    digest: str
    sentences: Sequence[Sentence]

    @property
    def n_words(self) -> int:
        return sum(len(sentence.words) for sentence in self.sentences)

    @cached_property
    def tag_counts(self) -> Mapping[Column, Counter[str]]:
        return {
            column: Counter(tag for s in self.sentences for tag in s.tags(column) if tag)
            for column in Column
        }


def read_documents(
    paths: Sequence[Path],
    file_format: str | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> list[Document]:
    if file_format is not None and file_format not in READERS:
        raise UserError(f"There is no format {file_format!r}: choose from {', '.join(READERS)}.")
    share = 1 / len(paths)
    return [
        _read(path, file_format, encoding, part_of(progress, n * share, (n + 1) * share))
        for n, path in enumerate(paths)
    ]


def _read(
    path: Path, file_format: str | None, encoding: str | None, progress: Progress
) -> Document:
    if file_format is None:
        refuse_by_name(path)
    text = read_text(path, encoding)
    file_format = file_format or detect_format(path, text)
    # A file name may hold bytes that are no text, and sentences are named after it.
    named = path.with_name(path.name.encode(errors="replace").decode())
    sentences = list(READERS[file_format].read(text, named, progress))
    if not sentences:
        raise UserError(f"{path} holds no sentences.")
    return Document(named.name, file_format, hashlib.sha256(text.encode()).hexdigest(), sentences)


def tag_counts(documents: Sequence[Document], column: Column) -> Counter[str]:
    return sum((document.tag_counts[column] for document in documents), Counter())


def require_tags(document: Document, column: Column) -> None:
    if not document.tag_counts[column]:
        other = f" Try --column {column.other}." if document.tag_counts[column.other] else ""
        raise UserError(f"{document.name} has no {column} tags.{other}")


def warnings_about(documents: Sequence[Document], column: Column) -> Iterator[str]:
    """What was read as asked, but is probably not what was meant."""
    for document in documents:
        if not document.tag_counts[column] and document.tag_counts[column.other]:
            yield (
                f"{document.name} has tags in its {column.other} column, "
                f"but none in {column}, the one to annotate."
            )
        longest = max(len(sentence.words) for sentence in document.sentences)
        if longest > _LONG_SENTENCE:
            yield f"{document.name} has a sentence of {longest:,} words. Are sentence ends marked?"
        if document.format != "conllu" and _seems_unspaced(document.sentences[:200]):
            yield f"{document.name} seems to have no spaces between words. Segment it first."


def _seems_unspaced(sentences: Sequence[Sentence]) -> bool:
    words = [word for s in sentences for word in s.words if _UNSPACED_SCRIPT.search(word)]
    characters = sum(map(len, words))
    all_characters = sum(len(word) for sentence in sentences for word in sentence.words)
    return 2 * characters > all_characters and characters > _LONG_MEAN_WORD * len(words)
