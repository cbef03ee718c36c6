"""The slow part of active learning, as one function of a frozen snapshot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import Final

import numpy as np

from selection._arrays import Tags
from selection._cost_model import CostModel, Timing, fit_cost_model
from selection._estimators import Candidates
from selection._pool import Pool
from selection._ranking import Ranking, rank
from selection._strategies import Strategy, estimators, is_modest
from tagger import NO_TAG, Model, TrainingOptions, train

_COLD_START_WORDS: Final = 100
"""Until this many words are tagged the model is unsure of everything, and so ROI would choose
the longest sentences. Modest ones come first instead."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Snapshot:
    """The work so far. It shares the pool, so making one costs only what has changed.

    Attributes:
        changes: By sentence, tags that replace the pool's.
        timings: By annotator, oldest first.
    """

    pool: Pool
    n_tags: int
    changes: Mapping[int, Tags] = field(default_factory=dict)
    timings: Mapping[str, Sequence[Timing]] = field(default_factory=dict)
    strategy: Strategy = field(default_factory=Strategy)
    seed: int = 0

    def tags(self) -> Tags:
        """The known tag of each word of the pool, or NO_TAG."""
        tags = self.pool.tags.copy()
        if self.changes:
            changed = self.pool.text.word_indices(list(self.changes))
            tags[changed] = np.concatenate(list(self.changes.values()))
        return tags


@dataclass(frozen=True, eq=False)
class Lesson:
    """What was learnt from a snapshot.

    Attributes:
        model: None while no word is tagged.
        ranking: Of sentences with words still to tag. Empty with no model, and for a baseline.
        cost_models: By annotator. The ranking uses their mean.
    """

    model: Model | None
    ranking: Ranking
    cost_models: Mapping[str, CostModel]


def learn(snapshot: Snapshot, *, progress: Callable[[float], None] | None = None) -> Lesson:
    """Retrain, refit the cost models, and rank. The GIL is free for nearly all of it.

    Args:
        progress: As for `tagger.train`.
    """
    cost_models = {name: fit_cost_model(timings) for name, timings in snapshot.timings.items()}
    tags = snapshot.tags()
    if (tags == NO_TAG).all():
        return Lesson(None, Ranking(), cost_models)
    options = TrainingOptions(seed=snapshot.seed)
    model = train(snapshot.pool.text, tags, snapshot.n_tags, options, progress=progress)
    if snapshot.strategy.is_baseline:
        return Lesson(model, Ranking(), cost_models)
    return Lesson(model, _rank_pool(snapshot, tags, model, _mean(cost_models)), cost_models)


def _mean(cost_models: Mapping[str, CostModel]) -> CostModel:
    coefficients = [astuple(model) for model in cost_models.values() or [CostModel()]]
    return CostModel(*np.mean(coefficients, axis=0).tolist())


def _rank_pool(snapshot: Snapshot, tags: Tags, model: Model, cost_model: CostModel) -> Ranking:
    pool = snapshot.pool
    untagged = tags == NO_TAG
    sentences = np.flatnonzero(pool.text.sum_by_sentence(untagged))
    text, words = pool.text.select(sentences), pool.text.word_indices(sentences)
    known = tags[words]
    candidates = Candidates(
        text, known, pool.suggestions[words], model, model.decode(text, known), cost_model
    )
    benefit, cost = estimators(snapshot.strategy)
    cold = np.count_nonzero(~untagged) < _COLD_START_WORDS
    return rank(sentences, benefit(candidates), cost(candidates), ~is_modest(text.lengths) & cold)
