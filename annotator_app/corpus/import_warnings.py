"""What is worth saying of a file that has been read."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import Document
from annotator_app.corpus.sentence import Sentence
from annotator_app.errors import UserError

_LONG_SENTENCE: Final = 300
_LONG_MEAN_WORD: Final = 7
_HAS_TAG: Final = re.compile(r"[.,][ /_,;|]\S+|\S*[^\sA-Z][ /_,;|][A-Z][A-Z_$]+")
_UNSPACED_SCRIPT: Final = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")


def require_tags(document: Document, column: Layer) -> None:
    if not document.counts(column):
        has_other = column.has_tagset and document.tag_counts[column.other]
        other = f" Try --column {column.other}." if has_other else ""
        raise UserError(f"{document.name} has no {column} tags.{other}")


def warnings_about(documents: Sequence[Document], column: Layer) -> Iterator[str]:
    """What was guessed or left out, or was read as asked but is probably not what was meant."""
    for document in documents:
        yield from document.notes
        counts = document.tag_counts
        if column.has_tagset and not counts[column] and counts[column.other]:
            yield (
                f"{document.name} has tags in its {column.other} column, "
                f"but none in {column}, the one to annotate."
            )
        longest = max(len(sentence.words) for sentence in document.sentences)
        if longest > _LONG_SENTENCE:
            yield f"{document.name} has a sentence of {longest:,} words. Are sentence ends marked?"
        if document.format != "conllu" and (word := _word_with_tag(document.sentences[:200])):
            yield (
                f"{document.name} seems to have tags in its words, as in “{word[:40]}”. "
                "Name its format and separator."
            )
        if document.format in ("text", "lines", "tokens") and _seems_unspaced(
            document.sentences[:200]
        ):
            yield f"{document.name} seems to have no spaces between words. Segment it first."


def _word_with_tag(sentences: Sequence[Sentence]) -> str | None:
    """An example, if several untagged words end in a separator and the like of a tag."""
    rows = (zip(s.words, s.upos, s.xpos, strict=True) for s in sentences)
    found = [
        word for row in rows for word, *tags in row if not any(tags) and _HAS_TAG.fullmatch(word)
    ]
    return found[0] if len(found) > 1 else None


def _seems_unspaced(sentences: Sequence[Sentence]) -> bool:
    words = [word for s in sentences for word in s.words if _UNSPACED_SCRIPT.search(word)]
    characters = sum(map(len, words))
    all_characters = sum(len(word) for sentence in sentences for word in sentence.words)
    return 2 * characters > all_characters and characters > _LONG_MEAN_WORD * len(words)
