"""How a word has been tagged so far."""

from typing import Final, NamedTuple

import numpy as np

from annotator_app.corpus.layers import Layer
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.search.tagged_text import Line, TaggedText
from annotator_app.session.search.usage import Words
from annotator_app.session.state import SessionState
from tagger import NO_TAG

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
    layer: Layer


class EvidenceFinder:
    """Words count as the same in any case. The open sentence is no evidence about itself."""

    def __init__(self, state: SessionState) -> None:
        self._state = state

    def on(self, sentence: OpenSentence) -> Evidence:
        """The word at its cursor, in the layer there."""
        text = TaggedText(self._state, sentence.layer)
        word = sentence.sentence.words[sentence.cursor]
        words, by_layer = self._state.usage.occurrences(word)
        tags = by_layer[text.row]
        own = text.text.span(self._state.loop.index_of[sentence.sentence.id])
        is_elsewhere = ((words < own.start) | (words >= own.stop)) & (tags != NO_TAG)
        words, tags = words[is_elsewhere], tags[is_elsewhere]
        counts = np.bincount(tags)
        uses = [
            Use(text.tagset.names[tag], int(counts[tag]), _examples(text, words[tags == tag]))
            for tag in np.argsort(-counts, kind="stable")[:_N_TAGS]
            if counts[tag]
        ]
        dictionary = text.project.lexicon.dictionaries[text.row]
        listed = [text.tagset.names[tag] for tag in dictionary.tags_of(word)]
        right_to_left = self._state.settings.direction.is_right_to_left(sentence.sentence.words)
        return Evidence(word, len(words), uses, listed, right_to_left, sentence.layer)


def _examples(text: TaggedText, words: Words) -> list[Line]:
    """From far apart, where they are least likely to be alike."""
    spread = np.unique(words[np.linspace(0, len(words) - 1, _N_EXAMPLES).astype(int)])
    return [text.line(word, _REACH) for word in spread.tolist()]
