"""Benefit as the disagreement of a committee, word by word, added up over the sentence."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from selection._arrays import Scores
from selection._candidates import Candidates, Tagger
from selection._estimator import Effort, Estimator, Parameter
from selection._uncertainty import entropy


def vote_shares(members: Sequence[Tagger], part: Candidates) -> Scores:
    """In shape (members, words), the share of the committee that voted as each member did."""
    votes = np.array([member.decode(part.text, part.known).tags for member in members])
    shares: Scores = (votes[:, None] == votes).mean(axis=0)
    return shares


class _Disagreement(Estimator):
    committee = Parameter(3, "Committee size", minimum=2, maximum=15)

    @property
    def effort(self) -> Effort:
        return Effort(trainings=self.committee, decodings=self.committee)

    def score(self, candidates: Candidates) -> Scores:
        members = candidates.committee(self.committee)
        return candidates.in_parts(
            lambda part: part.total(self._by_word(members, part)),
            self._numbers_per_word(candidates.model.n_tags),
        )

    def _numbers_per_word(self, n_tags: int) -> int:
        return self.committee**2

    @abstractmethod
    def _by_word(self, members: Sequence[Tagger], part: Candidates) -> Scores: ...


class CommitteeEntropy(_Disagreement):
    """The entropy of the votes."""

    title = "Committee vote entropy"
    explanation = "How evenly the votes of several taggers are split, added up over the words."
    findings = "2008: up to 73% less time than random order. It is TVE with a committee of three."

    def _by_word(self, members: Sequence[Tagger], part: Candidates) -> Scores:
        # A tag with share p has p of the members, so this mean is -Σ p log p.
        return np.asarray(-np.log(vote_shares(members, part)).mean(axis=0))


class TokenVoteEntropy(CommitteeEntropy):
    title = "Token vote entropy"
    findings = (
        "2015: behind NMLP, since more taggers make staler rankings. It is QBCE with a committee "
        "of five."
    )
    committee = Parameter(5, "Committee size", minimum=2, maximum=15)


class CommitteeOneMinusMax(_Disagreement):
    """1 - the winning tag's share of the votes."""

    title = "Committee one-minus-max"
    explanation = "The share of several taggers that are outvoted, added up over the words."
    findings = "2008: nearly the same as the other committees, and behind one model's uncertainty."

    def _by_word(self, members: Sequence[Tagger], part: Candidates) -> Scores:
        return np.asarray(1 - vote_shares(members, part).max(axis=0))


class CommitteeDivergence(_Disagreement):
    """The mean of KL(a member's distribution ‖ the mean distribution), each on its own best path.

    That is the entropy of the mean less the mean of the entropies. Taken over bare votes, it would
    be their entropy again.
    """

    title = "Committee K-L divergence"
    explanation = (
        "How far the beliefs of several taggers lie from their mean. A word that all find "
        "ambiguous in the same way counts for nothing."
    )
    findings = "2008: up to nearly 73% less time than random order, as with QBCE."

    @property
    def effort(self) -> Effort:
        return Effort(trainings=self.committee, decodings=2 * self.committee)

    def _numbers_per_word(self, n_tags: int) -> int:
        return n_tags

    def _by_word(self, members: Sequence[Tagger], part: Candidates) -> Scores:
        mean = np.zeros((part.text.n_words, part.model.n_tags))
        mean_entropy = np.zeros(part.text.n_words)
        for member in members:
            beliefs = member.distributions(part.text, member.decode(part.text, part.known).tags)
            mean += beliefs / len(members)
            mean_entropy += entropy(beliefs) / len(members)
        return np.maximum(entropy(mean) - mean_entropy, 0)
