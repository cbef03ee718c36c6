"""One annotator at work on one project."""

from dataclasses import asdict, replace
from typing import Final, Self

from annotator_app.corpus.sentence import Tags, overlaid
from annotator_app.corpus.tagset import Tagset, fault_of_new_tag
from annotator_app.errors import Progress, UserError, no_progress
from annotator_app.project.journal import Journal
from annotator_app.project.records import (
    Action,
    Event,
    Prediction,
    Settings,
    Status,
    StoredSentence,
)
from annotator_app.project.store import Store
from annotator_app.project.timing_log import highest, latest_block, ordinary_timings, served_by
from annotator_app.session.encoding import encode_project
from annotator_app.session.learning_loop import LearningLoop, Runner
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.plan import Turn
from annotator_app.session.proposal import Proposal, blank, propose
from annotator_app.session.stopwatch import Clock, Stopwatch
from selection import CostModel, Lease, Strategy, Timing

_RECENT_TIMINGS: Final = 320


def timings_of(store: Store, annotator: str) -> list[Timing]:
    return [Timing(*row) for row in ordinary_timings(store, annotator, _RECENT_TIMINGS)]


class Session:
    """Whatever cannot be written raises `UserError`, and leaves the open sentence as it was.

    Confirm, skip, undo and redo are durable when they return. Edits wait in memory for one of
    those, or for `save`, which the owner calls within a second.
    """

    def __init__(self, store: Store, loop: LearningLoop, clock: Clock, annotator: str) -> None:
        self.store, self.loop, self.annotator = store, loop, annotator
        self.settings = store.settings()
        self.current: OpenSentence | None = None
        self._clock = clock
        self._journal = Journal(store.database, annotator)
        self._unsaved: list[Event] = []
        loop.set_timings(annotator, timings_of(store, annotator))

    @classmethod
    def load(
        cls,
        store: Store,
        runner: Runner,
        clock: Clock,
        annotator: str,
        progress: Progress = no_progress,
    ) -> Self:
        """A session with a loop of its own. This is the slow part, and may run on any thread."""
        project = encode_project(store, progress)
        loop = LearningLoop(project, store.settings(), runner, highest(store, "model_version"))
        return cls(store, loop, clock, annotator)

    @property
    def cost_model(self) -> CostModel:
        return self.loop.cost_model(self.annotator)

    @property
    def paused(self) -> bool:
        return self.current is not None and self.current.stopwatch.paused

    @property
    def is_complete(self) -> bool:
        return self.loop.queue.n_finished == len(self.loop.sentence_ids)

    @property
    def has_draft(self) -> bool:
        return self._journal.draft() is not None

    def start(self) -> None:
        """Go on with the sentence that was left open, else take the next."""
        if draft := self._journal.draft():
            sentence = self.store.sentence(draft.sentence_id)
            if sentence.status is not Status.CONFIRMED:
                neighbours, limit = self.store.neighbours(sentence), self.settings.idle_seconds
                self.current = OpenSentence.from_draft(
                    draft, sentence, neighbours, self._clock, limit
                )
                self.loop.queue.claim(self.loop.index_of[sentence.id])
        self.advance()

    def advance(self, *, pretag: bool = True) -> None:
        """If no sentence is open, open the best that is free. This never waits for the model."""
        if self.current is None:
            self._open_next(pretag)
        self.loop.refresh()

    def set_tag(self, tag: str) -> None:
        """Give the word at the cursor a tag of the tagset."""
        current = self._current
        if tag not in self.loop.tagset:
            raise UserError(f"{tag} is not in the tagset.")
        if current.sentence.tags[current.cursor] != tag:
            current.set_tag(tag)
            tags = {current.sentence.word_ids[current.cursor]: tag}
            self._unsaved.append(Event(Action.TAG, current.sentence.id, self._clock.now(), tags))

    def pending_duplicates(self) -> list[int]:
        """The ids of unconfirmed sentences that have the same words as the open one."""
        loop = self.loop
        duplicates = loop.queue.duplicates(loop.index_of[self._current.sentence.id])
        return [
            loop.sentence_ids[index] for index in duplicates if not loop.queue.is_finished(index)
        ]

    def confirm(self, *, with_duplicates: bool = False) -> None:
        current = self._current
        if None in current.tags:
            raise UserError("Every word needs a tag before the sentence is confirmed.")
        sentences = [current.sentence]
        if with_duplicates:
            # A copy in which somebody has decided otherwise is left for a look of its own.
            copies = map(self.store.sentence, self.pending_duplicates())
            sentences += [copy for copy in copies if _agrees(copy.tags, current.tags)]
        tags = {
            word_id: tag
            for sentence in sentences
            for word_id, tag in zip(sentence.word_ids, current.tags, strict=True)
            if tag
        }
        self._end_visit(Action.CONFIRM, tags, {s.id: Status.CONFIRMED for s in sentences})
        for sentence in sentences:
            self._tell_loop(sentence.id, current.tags, Status.CONFIRMED)
        self._update_timings()

    def skip(self) -> None:
        """Put the sentence off, with whatever tags were set in it."""
        sentence = self._current.sentence
        self._end_visit(Action.SKIP, {}, {sentence.id: Status.SKIPPED})
        self._tell_loop(sentence.id, sentence.tags, Status.SKIPPED)
        self.loop.queue.skip(self.loop.index_of[sentence.id])

    def retag(self) -> None:
        """Open the sentence afresh with the model at hand. What a person set in it stays."""
        sentence = self._current.sentence
        self._end_visit(Action.RETAG, {}, {})
        self._tell_loop(sentence.id, sentence.tags, sentence.status)
        self._reopen(sentence, None)

    def undo(self) -> Action | None:
        """Take back the last tag, confirm or skip, and show its sentence. Returns which it was."""
        return self._replay(Action.UNDO)

    def redo(self) -> Action | None:
        return self._replay(Action.REDO)

    def pause(self) -> None:
        if self.current and not self.paused:
            self.current.stopwatch.pause()
            self._unsaved.append(Event(Action.PAUSE, self.current.sentence.id, self._clock.now()))

    def resume(self) -> None:
        if self.current and self.paused:
            self.current.stopwatch.resume()
            self._unsaved.append(Event(Action.RESUME, self.current.sentence.id, self._clock.now()))

    def touch(self) -> None:
        """Note that the annotator is there."""
        if self.current:
            self.current.stopwatch.touch()

    def save(self) -> None:
        self._journal.record(self._unsaved, self.current.draft() if self.current else None)
        self._unsaved = []

    def save_into(self, copy: Store) -> None:
        """Give a copy of the project the edits that this one could not take."""
        draft = self.current.draft() if self.current else None
        Journal(copy.database, self.annotator).record(self._unsaved, draft)

    def add_tag(self, name: str, description: str = "") -> None:
        tagset = self.loop.tagset
        if fault := fault_of_new_tag(name, tagset.index):
            raise UserError(f"Cannot add the tag: {fault}.")
        self.store.add_tags({name: description})
        self.loop.extend_tagset(Tagset({**tagset.descriptions, name: description}))

    def change_settings(self, settings: Settings) -> None:
        """They bear on the sentences to come, and not on the open one's tags."""
        if _study_design(settings) != _study_design(self.settings):
            self.save()
            settings = replace(settings, study_after=highest(self.store, "study_block"))
        self.store.save_settings(settings)
        self.settings = settings
        if self.current:
            self.current.stopwatch.idle_limit = settings.idle_seconds
        self.loop.use(settings)
        self.loop.refresh()

    @property
    def _current(self) -> OpenSentence:
        if self.current is None:
            raise RuntimeError("no sentence is open")
        return self.current

    def _open_next(self, pretag: bool) -> None:
        loop, turn = self.loop, self._next_turn()
        if (lease := loop.queue.lease(Strategy(turn.strategy))) is None:
            return
        try:
            sentence = self.store.sentence(loop.sentence_ids[lease.sentence])
            proposal = (
                propose(loop, lease.sentence, self._tags_of_confirmed_twin(lease.sentence))
                if pretag
                else blank(len(sentence.words))
            )
            self._open(sentence, proposal, lease, turn)
        except UserError:
            loop.queue.release(lease.sentence)
            raise

    def _next_turn(self) -> Turn:
        plan = self.loop.serving
        if plan.is_study and plan == self.loop.plan:
            return plan.next_turn(self.annotator, *latest_block(self.store, self.annotator))
        return Turn(plan.strategies[0].name)

    def _open(
        self, sentence: StoredSentence, proposal: Proposal, lease: Lease | None, turn: Turn
    ) -> None:
        loop, cost_model = self.loop, self.cost_model
        words = zip(sentence.tags, proposal.confidence, strict=True)
        expected_corrections = sum(1 - confidence for own, confidence in words if not own)
        prediction = Prediction(
            strategy=turn.strategy,
            study_block=turn.study_block,
            reason=lease.reason if lease else "reopened",
            benefit=lease.benefit if lease else None,
            roi=lease.roi if lease else None,
            model_version=loop.model_version,
            expected_corrections=expected_corrections,
            predicted_seconds=cost_model.seconds(len(sentence.words), expected_corrections),
            **asdict(cost_model),
        )
        self.current = OpenSentence(
            sentence,
            self.store.neighbours(sentence),
            proposal,
            prediction,
            overlaid(sentence.tags, proposal.tags),
            self._clock.now(),
            Stopwatch(self._clock, self.settings.idle_seconds),
        )

    def _reopen(self, sentence: StoredSentence, tags: Tags | None) -> None:
        loop, index = self.loop, self.loop.index_of[sentence.id]
        # All the time spent on a sentence goes to the strategy that served it.
        origin = served_by(self.store, self.annotator, sentence.id)
        turn = Turn(*origin) if origin else Turn(loop.serving.strategies[0].name)
        self._open(sentence, propose(loop, index, tags), None, turn)
        loop.queue.claim(index)

    def _tags_of_confirmed_twin(self, index: int) -> Tags | None:
        twin = next(filter(self.loop.queue.is_finished, self.loop.queue.duplicates(index)), None)
        return None if twin is None else self.store.sentence(self.loop.sentence_ids[twin]).tags

    def _end_visit(self, action: Action, tags: dict[int, str], statuses: dict[int, Status]) -> None:
        current, now = self._current, self._clock.now()
        event = Event(action, current.sentence.id, now, tags, statuses, current.visit(now))
        self._journal.record([*self._unsaved, event], draft=None)
        self._unsaved = []
        self._close()

    def _close(self) -> None:
        self.loop.queue.release(self.loop.index_of[self._current.sentence.id])
        self.current = None

    def _tell_loop(self, sentence_id: int, tags: Tags, status: Status) -> None:
        index = self.loop.index_of[sentence_id]
        self.loop.set_tags(index, tags)
        if status is Status.CONFIRMED:
            self.loop.queue.finish(index)
        else:
            self.loop.queue.reopen(index)

    def _update_timings(self) -> None:
        self.loop.set_timings(self.annotator, timings_of(self.store, self.annotator))

    def _replay(self, action: Action) -> Action | None:
        if self._unsaved:
            self.save()
        if (step := self._journal.next_step(action)) is None:
            return None
        current, now = self.current, self._clock.now()
        # Redoing a confirm or a skip puts its sentence away. All else is shown where it happens.
        shows = action is Action.UNDO or step.action is Action.TAG
        is_open = current is not None and current.sentence.id == step.sentence_id
        ended = current.visit(now) if current and not (shows and is_open) else None
        before = self.store.sentence(step.sentence_id)
        sentence_ids = self._journal.replay(action, step, now, ended)
        if ended:
            self._close()
        for sentence in map(self.store.sentence, sentence_ids):
            self._tell_loop(sentence.id, sentence.tags, sentence.status)
        if step.action is Action.SKIP:
            queue = self.loop.queue
            (queue.unskip if shows else queue.skip)(self.loop.index_of[step.sentence_id])
        self._update_timings()
        if shows:
            self._show_replayed(before, point_at_change=step.action is Action.TAG)
        return step.action

    def _show_replayed(self, before: StoredSentence, *, point_at_change: bool) -> None:
        sentence = self.store.sentence(before.id)
        if sentence.status is Status.CONFIRMED:  # By somebody else, since.
            return
        if self.current is None:
            self._reopen(sentence, self._journal.last_proposal(sentence.id))
        current = self._current
        current.sentence = sentence
        if point_at_change:
            changed = (n for n, tag in enumerate(sentence.tags) if tag != before.tags[n])
            current.cursor = next(changed, current.cursor)


def _study_design(settings: Settings) -> tuple[object, ...]:
    return settings.study, settings.study_block, settings.study_seed


def _agrees(known: Tags, tags: Tags) -> bool:
    return all(own in (None, tag) for own, tag in zip(known, tags, strict=True))
