"""Estimators of what a sentence will teach, and of what it will cost."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Final

import numpy as np

from selection._arrays import Scores, Tags
from selection._cost_model import CostModel
from tagger import NO_TAG, Decoding, Model, Text


@dataclass(frozen=True, eq=False)
class Candidates:
    """The sentences to be scored, and all that an estimator may know of them."""

    text: Text
    known: Tags
    suggestions: Tags
    model: Model
    decoding: Decoding
    cost_model: CostModel


Estimator = Callable[[Candidates], Scores]


def nmlp(candidates: Candidates) -> Scores:
    """Negative max log probability, -log p(best tags | words), over the words still to tag."""
    surprise = -np.log(candidates.decoding.confidence)
    return candidates.text.sum_by_sentence(surprise * (candidates.known == NO_TAG))


def expected_corrections(candidates: Candidates) -> Scores:
    """ĉ = Σ (1 - p(shown tag | words, the two previous Viterbi tags))."""
    text, best, suggestions = candidates.text, candidates.decoding, candidates.suggestions
    differing = np.where(suggestions == best.tags, NO_TAG, suggestions)
    of_differing = candidates.model.probabilities(text, best.tags, differing)
    confidence = np.where(differing == NO_TAG, best.confidence, of_differing)
    return text.sum_by_sentence((1 - confidence) * (candidates.known == NO_TAG))


def ehc(candidates: Candidates) -> Scores:
    """Expected hourly cost, α + β·l + γ·ĉ, in seconds."""
    lengths = candidates.text.lengths.astype(np.float64)
    return candidates.cost_model.seconds(lengths, expected_corrections(candidates))


BENEFITS: Final[Mapping[str, Estimator]] = {"nmlp": nmlp}
COSTS: Final[Mapping[str, Estimator]] = {"ehc": ehc}
