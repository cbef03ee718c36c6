"""How a word has been tagged so far."""

from typing import Final, NamedTuple

import numpy as np

from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.search.tagged_text import Line, TaggedText, Words, folded
from annotator_app.session.state import SessionState

_N_TAGS: Final = 6
_N_EXAMPLES: Final = 2
_REACH: Final = 4


class Use(NamedTuple):
    tag: str
    times: int
    examples: list[Line]


class Evidence(NamedTuple):
    word: str
    times: int
    uses: list[Use]
    """The commonest first."""
    listed: list[str]
    """Its tags in the lexicon."""
    right_to_left: bool


class EvidenceFinder:
    """Words count as the same in any case. The open sentence is no evidence about itself."""

    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._text: TaggedText | None = None
        self._tagged_types = np.empty(0, np.int32)
        self._types_of: dict[str, list[int]] = {}
        self._is_indexed = np.empty(0, np.bool_)

    def on(self, sentence: OpenSentence) -> Evidence:
        """The word at its cursor."""
        text, word = self._catch_up(), sentence.sentence.words[sentence.cursor]
        alike = self._types_of.get(folded(word), [])
        is_alike = np.isin(self._tagged_types, alike)
        words, tags = (column[is_alike] for column in text.known)
        own = text.text.span(self._state.loop.index_of[sentence.sentence.id])
        is_elsewhere = (words < own.start) | (words >= own.stop)
        words, tags = words[is_elsewhere], tags[is_elsewhere]
        counts = np.bincount(tags)
        uses = [
            Use(text.tagset.names[tag], int(counts[tag]), _examples(text, words[tags == tag]))
            for tag in np.argsort(-counts, kind="stable")[:_N_TAGS]
            if counts[tag]
        ]
        listed = [text.tagset.names[tag] for tag in text.dictionary.tags_of(word)]
        right_to_left = self._state.settings.direction.is_right_to_left(sentence.sentence.words)
        return Evidence(word, len(words), uses, listed, right_to_left)

    def _catch_up(self) -> TaggedText:
        """Only the tagged word types are indexed, and each once, so a large pool costs little."""
        old = self._text
        if old and old.revision == self._state.loop.revision:
            return old
        text = self._text = TaggedText(self._state)
        if old is None or old.text is not text.text:
            self._types_of, self._is_indexed = {}, np.zeros(len(text.text.forms), np.bool_)
        types = self._tagged_types = text.text.types[text.tagged]
        for word_type in np.unique(types[~self._is_indexed[types]]).tolist():
            self._types_of.setdefault(folded(text.text.forms[word_type]), []).append(word_type)
        self._is_indexed[types] = True
        return text


def _examples(text: TaggedText, words: Words) -> list[Line]:
    """From far apart, where they are least likely to be alike."""
    spread = np.unique(words[np.linspace(0, len(words) - 1, _N_EXAMPLES).astype(int)])
    return [text.line(word, _REACH) for word in spread.tolist()]
