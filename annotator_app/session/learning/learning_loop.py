"""When to retrain, and what to do with the result. Any number of sessions can share one loop."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Final, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import LayerTags
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.errors import CancelledError
from annotator_app.project.records import Reach, Settings, Status
from annotator_app.project.store import Store
from annotator_app.project.team.shares import disputed
from annotator_app.session.learning.encoded_project import EncodedProject, encode_project
from annotator_app.session.learning.learning_job import Learnt, SupersededError, run_job
from annotator_app.session.learning.plan import Plan
from selection import (
    CostModel,
    Lesson,
    Pool,
    Queue,
    Ranking,
    Snapshot,
    Timing,
    fit_cost_model,
)
from tagger import NO_TAG, LayeredModel

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")

_WORDS_TO_RANK: Final = 400_000
_ORDINARY_TAGSET: Final = 100
_MANY_SENTENCES: Final = 500
"""Beyond so many, loading the whole project again is quicker than reading each."""

TrueCost = Callable[[NDArray[np.int64], NDArray[np.int32]], NDArray[np.float64]]


class Runner(Protocol):
    def submit(
        self, job: Callable[[], _Result], deliver: Callable[[_Result | Exception], None]
    ) -> None:
        """Run `job` elsewhere. Later, on this thread, deliver what it returned or raised."""


class LearningLoop:
    """Keeps one job in flight for as long as there is something new to learn.

    Attributes:
        plan: What the settings ask for.
        serving: The plan whose rankings are at hand. It lags `plan` by one job, and is the
            default one while an estimator of `plan` fails.
        max_candidates, true_cost: For a simulation. See `Snapshot`.
        project: As it was last loaded.
        changes: By sentence, the tags that have since replaced those, with a row for each layer.
        excluded: The sentences of that status. The queue also excludes those that are withheld.
        beyond_the_share: Of a hand-out. Its share is no fair sample, so these are drawn from too.
        revision: It grows with each change to tags, words or the tagset.
        failure: What the last job raised, if it did.
        on_change: Called when a job ends.
    """

    project: EncodedProject
    index_of: dict[int, int]
    queue: Queue
    excluded: set[int]
    disputed_ids: set[int]
    beyond_the_share: Sequence[int]
    _in_other_hands: set[int]
    _pool: Pool
    _outdated: bool

    def __init__(
        self, project: EncodedProject, settings: Settings, runner: Runner, last_version: int = 0
    ) -> None:
        self._settings, self._runner = settings, runner
        self._timings: dict[str, Sequence[Timing]] = {}
        self._cost_models: dict[str, CostModel] = {}
        self._lesson: Lesson | None = None
        self._last_version = last_version
        self._generation = self.revision = 0
        self._closed = self._held = False
        self.plan = self.serving = Plan.of(settings)
        self.max_candidates: int | None = None
        self.true_cost: TrueCost | None = None
        self.busy = False
        self.failure: Exception | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._load(project)

    @property
    def tagsets(self) -> Mapping[Layer, Tagset]:
        """In the order of the layers."""
        return self.project.tagsets

    @property
    def model(self) -> LayeredModel | None:
        """The latest, or None before the first."""
        return self._lesson.layered if self._lesson else None

    @property
    def model_version(self) -> int:
        """Counts the models of this project. 0 stands for none."""
        return self._last_version if self.model else 0

    @property
    def n_withheld(self) -> int:
        """Unfinished sentences that are in other hands, or disputed."""
        return len(self.queue.excluded) - len(self.excluded)

    def snapshot(self) -> Snapshot:
        return self.project.snapshot(
            self._pool,
            changes=dict(self.changes),
            timings=dict(self._timings),
            strategy=self.plan.strategies[0],
            seed=self._settings.seed,
            rivals=self.plan.strategies[1:],
            max_candidates=self.max_candidates,
            true_cost=self.true_cost,
            previous=self._lesson,
            max_words=self._max_words(),
            excluded=self.queue.excluded,
        )

    def cost_model(self, annotator: str) -> CostModel:
        return self._cost_models[annotator]

    def set_timings(self, annotator: str, timings: Sequence[Timing]) -> None:
        if annotator not in self._cost_models:
            self._cost_models[annotator] = fit_cost_model(timings)
        self._outdated |= timings != self._timings.get(annotator)
        self._timings[annotator] = timings

    def set_sentence(self, sentence_id: int, tags: LayerTags, status: Status) -> None:
        index, queue = self.index_of[sentence_id], self.queue
        has_changed = (status is Status.EXCLUDED) != (index in self.excluded)
        (queue.finish if status is Status.CONFIRMED else queue.reopen)(index)
        (self.excluded.add if status is Status.EXCLUDED else self.excluded.discard)(index)
        self._bar_or_admit(index)
        if status is Status.EXCLUDED:
            self.beyond_the_share = [other for other in self.beyond_the_share if other != index]
        known = self.changes.get(index, self.project.tags[:, self._pool.text.span(index)])
        is_excluded = status is Status.EXCLUDED
        encoded = np.full_like(known, NO_TAG) if is_excluded else self.project.encode(tags)
        if not np.array_equal(encoded, known):
            self.changes[index], has_changed = encoded, True
        self._outdated |= has_changed
        self.revision += has_changed

    def take_new_values(self, store: Store) -> None:
        """After a write, which may have brought new lemmas and the like."""
        self.project = self.project.with_new_values_of(store)

    def follow(self, store: Store, reach: Reach) -> None:
        """Catch up with a change to the project."""
        needs_reload = reach.is_repair or reach.is_wide or len(reach.sentence_ids) > _MANY_SENTENCES
        if reach.changes_tagset and not needs_reload:
            renamed = self.project.with_tagsets_of(store)
            if renamed.begins_with(self.project.tag_ids):
                self.project = renamed
                self.revision += 1
            else:
                needs_reload = True
        if needs_reload:
            self._reload(encode_project(store))
            return
        for sentence in map(store.sentence, filter(self.index_of.__contains__, reach.sentence_ids)):
            self.set_sentence(sentence.id, sentence.layers, sentence.status)
        if reach.is_decision or not self.project.disputed_ids.isdisjoint(reach.sentence_ids):
            earlier, self.disputed_ids = self.disputed_ids, disputed(store)
            for sentence_id in earlier ^ self.disputed_ids:
                self._bar_or_admit(self.index_of[sentence_id])

    def use(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if settings.show_suggestions != old.show_suggestions:
            self._pool = self.project.pool(self._settings)
            self._outdated = True
        old_plan, self.plan = self.plan, Plan.of(settings, simulated=self.true_cost is not None)
        if self.plan.strategies != old_plan.strategies:
            self._generation += 1
            self._outdated = True
        strategies = self.plan.strategies
        if strategies == self.serving.strategies or all(s.is_baseline for s in strategies):
            self._serve(self.plan)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Start no job meanwhile, so that a whole batch goes into the next."""
        self._held = True
        try:
            yield
        finally:
            self._held = False

    def start_from(self, load: Callable[[], Lesson | None], tell: Callable[[str], None]) -> None:
        """Serve an earlier lesson until there is a new one. `tell` hears why it did not load."""
        queue, generation = self.queue, self._generation

        def receive(outcome: Lesson | Exception | None) -> None:
            if isinstance(outcome, Exception):
                tell(str(outcome))
            elif outcome and self.model is None and queue is self.queue:
                self._lesson = outcome
                self._last_version += 1
                if generation == self._generation:
                    queue.install(outcome.ranking)
            self.on_change()

        self._runner.submit(load, receive)

    def refresh(self) -> None:
        """Start a job if one is due. Only a reload or another strategy stops a running one."""
        if self._outdated and not self.busy and not self._held:
            self._outdated, self.busy = False, True
            job = partial(
                run_job, self.snapshot(), partial(self._stop_if_unwanted, self._generation)
            )
            self._runner.submit(job, partial(self._receive, self._generation, self.queue))

    def close(self) -> None:
        """Abandon the job in flight, so that neither quitting nor another project waits for it."""
        self._closed = True
        self.on_change = lambda: None

    def _load(self, project: EncodedProject) -> None:
        self.project, self.sentence_ids = project, project.sentence_ids
        self.index_of = {sentence_id: index for index, sentence_id in enumerate(self.sentence_ids)}
        self._pool = self.project.pool(self._settings)
        self.changes: dict[int, NDArray[np.int32]] = {}
        self._outdated = True
        self.queue = project.queue(self._pool, self.serving.strategies[0], self._settings.seed)
        self.excluded, self._in_other_hands = set(project.excluded), set(project.in_other_hands)
        self.disputed_ids = set(project.disputed_ids)
        disputed_indices = {self.index_of[sentence_id] for sentence_id in self.disputed_ids}
        for index in self._in_other_hands | disputed_indices:
            self._bar_or_admit(index)
        beyond = self._in_other_hands - self.excluded - disputed_indices
        self.beyond_the_share = sorted(beyond) if project.is_hand_out else []

    def _bar_or_admit(self, index: int) -> None:
        is_withheld = index in self._in_other_hands or self.sentence_ids[index] in self.disputed_ids
        is_withheld &= not self.queue.is_finished(index)
        (self.queue.exclude if is_withheld or index in self.excluded else self.queue.restore)(index)

    def _reload(self, project: EncodedProject) -> None:
        """A model can tag any words, so it serves until the next one. Rankings and leases go."""
        model = self.model if project.begins_with(self.project.tag_ids) else None
        self._lesson = Lesson(model.plain if model else None, Ranking(), {}, layered=model)
        self._generation += 1
        self.revision += 1
        self._load(project)

    def _stop_if_unwanted(self, generation: int, share: float) -> None:
        if self._closed:
            raise CancelledError
        if generation != self._generation:
            raise SupersededError

    def _max_words(self) -> int | None:
        """A word takes longer to score the more tags and layers there are."""
        if self.max_candidates is not None:
            return None
        sizes = (
            _ORDINARY_TAGSET if layer.is_free_text else max(len(tagset), _ORDINARY_TAGSET)
            for layer, tagset in self.tagsets.items()
        )
        return _WORDS_TO_RANK * _ORDINARY_TAGSET // sum(sizes)

    def _serve(self, plan: Plan) -> None:
        if plan.strategies != self.serving.strategies:
            self.queue.use(plan.strategies[0])
        self.serving = plan

    def _receive(self, generation: int, queue: Queue, outcome: Learnt | Exception | None) -> None:
        self.busy = False
        if self._closed:
            return
        if isinstance(outcome, Exception):
            _log.error("Training failed", exc_info=outcome)
            self.failure = outcome
        elif outcome and queue is self.queue:  # Or it has learnt from before a reload.
            self.failure = None
            self._cost_models |= outcome.lesson.cost_models
            self._lesson = outcome.lesson
            self._last_version += self.model is not None
            if generation == self._generation:
                self._install(*outcome)
        self.refresh()
        self.on_change()

    def _install(self, lesson: Lesson, error: Exception | None) -> None:
        if error:
            names = " or ".join(s.name for s in self.plan.strategies if not s.is_baseline)
            cause = f"The order {names} failed ({type(error).__name__}: {error})."
            self._serve(Plan.instead(cause, self._settings))
        else:
            self._serve(self.plan)
        self.queue.install(lesson.ranking)
        for rival, ranking in lesson.rivals.items():
            self.queue.install(ranking, rival)
