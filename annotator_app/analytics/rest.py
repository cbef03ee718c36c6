"""The sentences that are still to be checked, as a model sees them."""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

from annotator_app.analytics.estimate import Numbers
from annotator_app.session.learning.encoded_project import EncodedProject
from tagger import NO_TAG, Model

_SAMPLED_WORDS: Final = 100_000


@dataclass(frozen=True, eq=False)
class Rest:
    """The arrays have an entry for each distinct sentence, or for a random sample of them.

    Attributes:
        scale: How many distinct sentences each entry stands for.
        copies: How often it is among those to be checked.
        has_twin: Whether a copy is confirmed, so that it will come filled in.
        untagged: Its words that nobody has tagged.
        imported: Those of them that have an imported suggestion.
        expected: The errors that the model expects among the untagged.
    """

    n_sentences: int
    n_words: int
    n_untagged: int
    scale: float
    copies: Numbers
    has_twin: NDArray[np.bool_]
    lengths: Numbers
    untagged: Numbers
    imported: Numbers
    expected: Numbers

    @classmethod
    def of(
        cls,
        project: EncodedProject,
        originals: NDArray[np.int64],
        is_confirmed: NDArray[np.bool_],
        tags: NDArray[np.int32],
        model: Model,
    ) -> Self:
        """`originals` has each sentence's first copy, and `tags` what the model has learnt from."""
        text, is_open = project.text, ~is_confirmed
        is_open[list(project.excluded)] = False
        sentences = np.flatnonzero(is_open)
        _, firsts, copies = np.unique(originals[sentences], return_index=True, return_counts=True)
        lengths = text.lengths[sentences[firsts]]
        order = np.random.default_rng(0).permutation(len(firsts))
        kept = order[: np.searchsorted(np.cumsum(lengths[order]), _SAMPLED_WORDS) + 1]
        chosen = sentences[firsts[kept]]
        words, sample = text.word_indices(chosen), text.select(chosen)
        is_untagged, total = tags[words] == NO_TAG, sample.sum_by_sentence
        n_words = int(text.lengths[sentences].sum())
        n_tagged = np.count_nonzero(is_open[text.sentences_of(np.flatnonzero(tags != NO_TAG))])
        return cls(
            n_sentences=len(sentences),
            n_words=n_words,
            n_untagged=n_words - int(n_tagged),
            scale=n_words / max(int(copies[kept] @ sample.lengths), 1),
            copies=copies[kept].astype(np.float64),
            has_twin=np.isin(originals[chosen], originals[is_confirmed]),
            lengths=sample.lengths.astype(np.float64),
            untagged=total(is_untagged),
            imported=total(is_untagged & (project.imported[words] != NO_TAG)),
            expected=total(is_untagged * (1 - model.decode(sample, tags[words]).confidence)),
        )

    @property
    def expected_errors(self) -> float:
        """Among all the untagged words."""
        seen = self.copies @ self.untagged
        return float(self.n_untagged * (self.copies @ self.expected) / seen) if seen else 0.0
