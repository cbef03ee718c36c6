"""From words and the names of their tags, as NLTK holds them, to arrays."""

from collections.abc import Iterable, Sequence

import numpy as np

from tagger._arrays import NO_TAG, Ids
from tagger._text import Text

_Word = str | tuple[str, str | None]


def encode_sentences(
    sentences: Iterable[Sequence[_Word]], tag_names: Sequence[str] | None = None
) -> tuple[Text, Ids, tuple[str, ...]]:
    """A text, the tag of each word, and the tags' names.

    Args:
        sentences: Each word is a pair (word, tag). One with no tag is (word, None), or a string.
        tag_names: The tagset. By default the tags that occur, in sorted order.
    """
    rows = [_pairs(sentence) for sentence in sentences]
    tags = [tag for row in rows for _, tag in row]
    found = {tag for tag in tags if tag is not None}
    names = tuple(sorted(found) if tag_names is None else tag_names)
    if unknown := found.difference(names):
        raise ValueError(f"the tag {min(unknown)!r} is not among the tag names")
    index = {name: tag for tag, name in enumerate(names)}
    text = Text.from_sentences([word for word, _ in row] for row in rows)
    return text, np.array([NO_TAG if tag is None else index[tag] for tag in tags], np.int32), names


def _pairs(sentence: Sequence[_Word]) -> list[tuple[str, str | None]]:
    if isinstance(sentence, str):
        raise TypeError("a sentence is a sequence of words, not a string")
    return [(word, None) if isinstance(word, str) else word for word in sentence]
