"""The simulated annotator, who knows the gold tags and never errs."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.tags.tagset import Tag, Tagset
from annotator_app.session.session import Session
from annotator_app.simulation.gold import Gold
from annotator_app.simulation.timing import TimingModel

_LUCK_STREAM: Final = 2015


class SimulatedAnnotator:
    """A sentence's luck is drawn once for each seed, so every strategy meets the same noise."""

    def __init__(self, gold: Gold, timing: TimingModel, seed: int) -> None:
        self._gold, self._timing = gold, timing
        self._luck = np.random.default_rng([seed, _LUCK_STREAM]).random(len(gold))

    def effort(
        self, sentences: NDArray[np.int64], shown: NDArray[np.int32], tagset: Tagset
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The corrections and the seconds for each sentence, given all their words' shown tags."""
        text = self._gold.text
        gold = self._gold.encoded(tagset)[text.word_indices(sentences)]
        corrections = text.select(sentences).sum_by_sentence(shown != gold).astype(np.int64)
        lengths = text.lengths[sentences]
        return corrections, self._timing.seconds(lengths, corrections, self._luck[sentences])

    def read(self, session: Session) -> tuple[int, int, float]:
        """The open sentence's index, and the corrections and the seconds that it will take."""
        assert session.current is not None
        index = session.corpus.index_of(session.current.sentence.id)
        gold = self._gold.tags[index]
        corrections = sum(a != b for a, b in zip(session.current.tags, gold, strict=True))
        seconds = self._timing.seconds(len(gold), corrections, self._luck[index])
        return index, corrections, float(seconds)

    def correct_and_confirm(self, session: Session) -> None:
        current = session.current
        assert current is not None
        gold = self._gold.tags[session.corpus.index_of(current.sentence.id)]
        for place, (shown, tag) in enumerate(zip(current.tags, gold, strict=True)):
            if tag and shown != tag:
                if tag not in session.tagset:
                    session.tagset_edits.add_tag(Tag(tag))
                current.cursor = place
                session.set_tag(tag)
        session.confirm()
