"""The sentences to be scored, and all that an estimator may know of them."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Final, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from selection._arrays import Indices, Mask, Scores, Tags
from selection._cost_model import CostModel
from selection._pool import Pool
from tagger import NO_TAG, Decoding, Model, TagDictionary, Text, TrainingOptions, train

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_NUMBERS_IN_A_PART: Final = 500_000


@dataclass(frozen=True, eq=False)
class SharedWork:
    """What the candidates of one ranking share: the known tags, and the means to do more work."""

    pool: Pool
    tags: Tags
    n_tags: int
    tag_names: Sequence[str]
    dictionary: TagDictionary | None
    seed: int
    executor: Executor | None
    checkpoint: Callable[[], None]
    """May raise to cancel."""
    _members: list[Model] = field(default_factory=list)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
        def unless_cancelled(item: _Item) -> _Result:
            self.checkpoint()
            return work(item)

        return list((self.executor.map if self.executor else map)(unless_cancelled, items))

    def committee(self, size: int) -> list[Model]:
        self._members.extend(self.map(self._train_member, range(len(self._members), size)))
        return self._members[:size]

    def _train_member(self, member: int) -> Model:
        random = np.random.default_rng([self.seed, member + 1])
        text = self.pool.text
        tagged = text.sentences_with(self.tags != NO_TAG)
        sample = random.choice(tagged, len(tagged))
        return train(
            text.select(sample),
            self.tags[text.word_indices(sample)],
            self.n_tags,
            # Calibrating would add several trial trainings for every member.
            TrainingOptions(seed=int(random.integers(2**32)), calibrate=False),
            tag_names=self.tag_names,
            dictionary=self.dictionary,
            progress=lambda _: self.checkpoint(),
        )


@dataclass(frozen=True, eq=False)
class Candidates:
    """Sentences with words still to tag. `learn` makes these, and hands them to estimators.

    Attributes:
        sentences: Their indices in the pool.
        text: Their words. `known`, `suggestions` and `decoding` run along it.
        known: For each word the tag that a person has set, or NO_TAG.
        suggestions: For each word a tag that will be shown in place of the model's, or NO_TAG.
        decoding: The model's best path, through the known tags.
        cost_model: As learnt from the annotators' times.
    """

    sentences: Indices
    text: Text
    known: Tags
    suggestions: Tags
    model: Model
    decoding: Decoding
    cost_model: CostModel
    _shared_work: SharedWork

    @property
    def untagged(self) -> Mask:
        untagged: Mask = self.known == NO_TAG
        return untagged

    @property
    def shown(self) -> Tags:
        """The tags that an annotator would be shown."""
        suggested = self.untagged & (self.suggestions != NO_TAG)
        return np.where(suggested, self.suggestions, self.decoding.tags)

    @cached_property
    def expected_corrections(self) -> Scores:
        """ĉ = Σ (1 - p(shown tag | words, the two previous Viterbi tags))."""
        best, shown = self.decoding, self.shown
        differing = np.where(shown == best.tags, NO_TAG, shown)
        of_differing = self.model.probabilities(self.text, best.tags, differing)
        return self.total(1 - np.where(differing == NO_TAG, best.confidence, of_differing))

    def total(self, by_word: ArrayLike) -> Scores:
        """Each sentence's sum over the words that are still to tag."""
        return self.text.sum_by_sentence(np.where(self.untagged, by_word, 0))

    def seconds(self, cost_model: CostModel) -> Scores:
        """α + β·l + γ·ĉ."""
        return cost_model.seconds(self.text.lengths.astype(np.float64), self.expected_corrections)

    def committee(self, size: int) -> list[Model]:
        """Taggers, each trained on a bootstrap sample of the tagged sentences, in parallel."""
        return self._shared_work.committee(size)

    def random(self) -> np.random.Generator:
        """A new generator, which the snapshot's seed and these sentences decide."""
        return np.random.default_rng(
            [self._shared_work.seed, self.sentences[0], len(self.sentences)]
        )

    def in_parts(self, score: Callable[[Self], Scores], numbers_per_word: int) -> Scores:
        """Score a run of sentences at a time, in parallel, to bound memory and allow cancelling.

        Args:
            score: It must not ask for `in_parts` or a new `committee` in turn.
            numbers_per_word: About how many it holds at once, such as one for each tag.
        """
        part_of = self.text.offsets[:-1] * numbers_per_word // _NUMBERS_IN_A_PART
        cuts = [0, *(np.flatnonzero(np.diff(part_of)) + 1).tolist(), len(self.text)]
        return np.concatenate(
            self._shared_work.map(partial(self._score_part, score), pairwise(cuts))
        )

    def _score_part(self, score: Callable[[Self], Scores], bounds: tuple[int, int]) -> Scores:
        run, words, best = slice(*bounds), slice(*self.text.offsets[list(bounds)]), self.decoding
        part = replace(
            self,
            sentences=self.sentences[run],
            text=self.text.select(np.arange(*bounds)),
            known=self.known[words],
            suggestions=self.suggestions[words],
            decoding=Decoding(best.tags[words], best.confidence[words], best.log_probability[run]),
        )
        return score(part)
