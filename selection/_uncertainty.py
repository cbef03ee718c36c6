"""Benefit as the uncertainty of one model. Logarithms are natural, and known words add nothing."""

import numpy as np
from numpy.typing import NDArray

from selection._arrays import Scores
from selection._candidates import Candidates
from selection._estimator import Effort, Estimator, Parameter
from tagger import NO_TAG, Decoding


def entropy(chances: NDArray[np.floating], axis: int = -1) -> Scores:
    logs = np.log(chances, out=np.zeros_like(chances), where=chances > 0)
    return np.asarray(-(chances * logs).sum(axis=axis), np.float64)


def surprise(candidates: Candidates, path: Decoding) -> Scores:
    """-log p(tags | words), which is infinite where there is no such path."""
    by_word = np.full(len(path.tags), np.inf)
    exists = path.tags != NO_TAG
    by_word[exists] = -np.log(path.confidence[exists])
    return candidates.total(by_word)


class NegativeMaxLogProbability(Estimator):
    """-log max p(tags | words)."""

    title = "Negative max log probability"
    explanation = "How improbable the model finds its own best tags. Each doubt adds to it."
    findings = (
        "2015: the best of seven with a learnt cost, and the closest to proportional to the "
        "true benefit. Not tried in 2008."
    )

    def score(self, candidates: Candidates) -> Scores:
        return surprise(candidates, candidates.decoding)


class LeastConfidence(Estimator):
    """1 - max p(tags | words)."""

    title = "Least confidence"
    explanation = "The chance that at least one of the model's tags is wrong."
    findings = (
        "The papers disagree. 2008, as QBUOMM: the best of five. 2015: no better than random with "
        "a learnt cost, since its scores differ so little that the cheapest sentences win."
    )

    def score(self, candidates: Candidates) -> Scores:
        return -np.expm1(-surprise(candidates, candidates.decoding))


class ApproximateTokenEntropy(Estimator):
    """Σ H(tag | words, the two previous Viterbi tags)."""

    title = "Approximate token entropy"
    explanation = "How widely the model's belief is spread over tags, added up over the words."
    findings = "2015: close behind NMLP. 2008, as QBUE: large savings, but less than QBUOMM's."

    @property
    def effort(self) -> Effort:
        return Effort(decodings=1)

    def score(self, candidates: Candidates) -> Scores:
        return candidates.in_parts(self._score, candidates.model.n_tags)

    def _score(self, part: Candidates) -> Scores:
        return part.total(entropy(part.model.distributions(part.text, part.decoding.tags)))


class MonteCarloEntropy(Estimator):
    """The mean of -log p(tags | words) over paths drawn from the model."""

    title = "Monte Carlo entropy"
    explanation = "How widely belief is spread over whole taggings, judged from random draws."
    findings = "2015: as good an estimate as ATE, but slower, so its rankings are staler."
    samples = Parameter(50, "Samples", minimum=1, maximum=10_000)

    @property
    def effort(self) -> Effort:
        return Effort(decodings=2 + self.samples / 25)

    def score(self, candidates: Candidates) -> Scores:
        return candidates.in_parts(self._score, self.samples)

    def _score(self, part: Candidates) -> Scores:
        paths = part.model.sample(part.text, self.samples, part.known, seed=part.random())
        return sum((surprise(part, path) for path in paths), np.zeros(1)) / self.samples


class NBestSequenceEntropy(Estimator):
    """The entropy of the n best paths, with their probabilities scaled to add up to one."""

    title = "N-best sequence entropy"
    explanation = "How evenly belief is shared among the few most probable taggings."
    findings = (
        "2015: no better than random with a learnt cost. A few taggings say little of a long "
        "sentence, so its scores differ too little."
    )
    n = Parameter(10, "Taggings", minimum=2, maximum=100)

    @property
    def effort(self) -> Effort:
        return Effort(decodings=0.6 * self.n)

    def score(self, candidates: Candidates) -> Scores:
        return candidates.in_parts(self._score, 4 * self.n)

    def _score(self, part: Candidates) -> Scores:
        paths = part.model.n_best(part.text, self.n, part.known)
        logs = np.array([path.log_probability for path in paths])
        odds = np.exp(logs - logs[0])
        return entropy(odds / odds.sum(axis=0), axis=0)


class ConstantBenefit(Estimator):
    title = "Constant"
    explanation = "Every sentence teaches the same, so the cheapest comes first."
    findings = "2015: far worse than random with a learnt cost, yet better with the true cost."

    def score(self, candidates: Candidates) -> Scores:
        return np.ones(len(candidates.text))
