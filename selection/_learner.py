"""The slow part of active learning, as one function of a frozen snapshot."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import astuple, dataclass, field
from typing import Final

import numpy as np

from selection._arrays import Indices, Scores, Tags
from selection._candidates import Candidates, Workshop
from selection._cost_model import CostModel, Timing, fit_cost_model
from selection._estimator import Estimator
from selection._pool import Pool
from selection._ranking import Ranking, rank
from selection._strategies import Strategy, is_modest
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
        rivals: Further strategies to rank by, with the same model.
        max_candidates: Rank only so many sentences, drawn afresh for each amount of work done.
        true_cost: For the cost `true`. Given sentences and the tags that their words would be
            shown with, it says what each will cost.
    """

    pool: Pool
    n_tags: int
    changes: Mapping[int, Tags] = field(default_factory=dict)
    timings: Mapping[str, Sequence[Timing]] = field(default_factory=dict)
    strategy: Strategy = field(default_factory=Strategy)
    seed: int = 0
    rivals: Sequence[Strategy] = ()
    max_candidates: int | None = None
    true_cost: Callable[[Indices, Tags], Scores] | None = None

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
        rivals: The ranking of each of the snapshot's.
    """

    model: Model | None
    ranking: Ranking
    cost_models: Mapping[str, CostModel]
    rivals: Mapping[Strategy, Ranking] = field(default_factory=dict)


def learn(
    snapshot: Snapshot,
    *,
    progress: Callable[[float], None] | None = None,
    executor: Executor | None = None,
) -> Lesson:
    """Retrain, refit the cost models, and rank. The GIL is free for nearly all of it.

    Args:
        progress: As for `tagger.train`. A slow estimator goes on calling it with 1, from any of
            the executor's threads.
        executor: Threads for committees and slow estimators. The result is the same without.
    """
    cost_models = {name: fit_cost_model(timings) for name, timings in snapshot.timings.items()}
    rankings = dict.fromkeys([snapshot.strategy, *snapshot.rivals], Ranking())
    text, tags, n_tags, seed = snapshot.pool.text, snapshot.tags(), snapshot.n_tags, snapshot.seed
    model = None
    if (tags != NO_TAG).any():
        model = train(text, tags, n_tags, TrainingOptions(seed=seed), progress=progress)
        ranked = [strategy for strategy in rankings if not strategy.is_baseline]
        if ranked and (tags == NO_TAG).any():
            workshop = Workshop(
                text, tags, n_tags, seed, executor, lambda: progress(1) if progress else None
            )
            candidates = _candidates(snapshot, workshop, model, _mean(cost_models))
            rankings |= _rank(snapshot, tags, candidates, ranked)
    rivals = {rival: rankings[rival] for rival in snapshot.rivals}
    return Lesson(model, rankings[snapshot.strategy], cost_models, rivals)


def _mean(cost_models: Mapping[str, CostModel]) -> CostModel:
    coefficients = [astuple(model) for model in cost_models.values() or [CostModel()]]
    return CostModel(*np.mean(coefficients, axis=0).tolist())


def _candidates(
    snapshot: Snapshot, workshop: Workshop, model: Model, cost_model: CostModel
) -> Candidates:
    pool, limit = snapshot.pool, snapshot.max_candidates
    sentences = np.flatnonzero(pool.text.sum_by_sentence(workshop.tags == NO_TAG))
    if limit is not None and limit < len(sentences):
        random = np.random.default_rng([snapshot.seed, len(sentences)])
        sentences = np.sort(random.choice(sentences, limit, replace=False))
    text, words = pool.text.select(sentences), pool.text.word_indices(sentences)
    known, suggestions = workshop.tags[words], pool.suggestions[words]
    decoding = model.decode(text, known)
    return Candidates(sentences, text, known, suggestions, model, decoding, cost_model, workshop)


def _rank(
    snapshot: Snapshot, tags: Tags, candidates: Candidates, strategies: Sequence[Strategy]
) -> dict[Strategy, Ranking]:
    pool, sentences = snapshot.pool, candidates.sentences
    cold = np.count_nonzero(tags != NO_TAG) < _COLD_START_WORDS
    deferred = ~is_modest(candidates.text.lengths) & cold
    # Votes tie often, and corpus order would favour the first file. Copies draw one lot.
    lots = np.random.default_rng(snapshot.seed).random(len(pool))[pool.first_copies[sentences]]
    seconds = candidates.seconds(candidates.cost_model)
    rankings = {}
    for strategy in strategies:
        of_benefit, of_cost = strategy.estimators()
        if strategy.needs_simulation and snapshot.true_cost:
            cost = snapshot.true_cost(sentences, candidates.shown)
        else:
            cost = _scores(of_cost, candidates, above=0)
        unsorted = Ranking(sentences, _scores(of_benefit, candidates), cost, seconds)
        rankings[strategy] = rank(unsorted, deferred, lots)
    return rankings


def _scores(estimator: Estimator, candidates: Candidates, above: float = -np.inf) -> Scores:
    scores, name = np.asarray(estimator.score(candidates), np.float64), type(estimator).__name__
    if scores.shape != candidates.sentences.shape:
        raise ValueError(
            f"{name} gave scores of shape {scores.shape} for {len(candidates.text)} sentences"
        )
    if len(bad := scores[~(np.isfinite(scores) & (scores > above))]):
        raise ValueError(f"{name} gave {bad[0]}: a score must be finite, and a cost above zero")
    return scores
