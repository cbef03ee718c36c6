"""One annotator at work on one project."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Final, Self

from annotator_app.corpus.sentence import Tags
from annotator_app.errors import Progress, UserError, no_progress
from annotator_app.project.log.journal import Journal
from annotator_app.project.log.lookups import highest
from annotator_app.project.log.reader import cost_visits
from annotator_app.project.outlines import remake_outlines
from annotator_app.project.records import (
    Action,
    Event,
    Opening,
    OtherWork,
    Repair,
    RowChange,
    Settings,
    Status,
    WorkKind,
)
from annotator_app.project.store import Store
from annotator_app.session.learning.encoded_project import encode_project
from annotator_app.session.learning.learning_loop import LearningLoop, Runner
from annotator_app.session.learning.model_cache import ModelCache
from annotator_app.session.open_sentence import OpenSentence, still_fits
from annotator_app.session.opening import Opener
from annotator_app.session.other_work import OtherWorkTimer
from annotator_app.session.stopwatch import Clock
from selection import RECENT_TIMINGS, CostModel, Timing

_REMEMBERED_VISITS: Final = 20
_DAMAGED_OUTLINE: Final = (
    "A cache in the project was damaged and has been dropped. Nothing is lost."
)
_DAMAGED_DRAFT: Final = (
    "The record of the sentence that you had open was damaged and has been dropped. "
    "The tags that you set in it are kept, but not the time."
)


def timings_of(store: Store, annotator: str) -> list[Timing]:
    visits = cost_visits(store, annotator, RECENT_TIMINGS)
    return [Timing(visit.length, visit.corrections, visit.seconds) for visit in visits]


class Session:
    """Whatever cannot be written raises `UserError`, and leaves the open sentence as it was.

    Tags that are set in the open sentence wait in memory for `save`, which the owner calls within
    a second. Any other change is durable when it returns, and saves those too.
    """

    def __init__(self, store: Store, loop: LearningLoop, clock: Clock, annotator: str) -> None:
        self.store, self.loop, self.annotator = store, loop, annotator
        self.settings = store.settings()
        self.current: OpenSentence | None = None
        self.clock = clock
        self.journal = Journal(store, annotator)
        self.model_cache = ModelCache(store.path, store.project_id())
        self.notices: list[str] = [_DAMAGED_DRAFT] * self.journal.has_damaged_draft()
        """For the owner to show and clear."""
        self._unsaved: list[Event] = []
        self._other_work: OtherWorkTimer | None = None
        self._put_aside: OpenSentence | None = None
        self._ended: deque[OpenSentence] = deque(maxlen=_REMEMBERED_VISITS)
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
        notices = set()
        project = encode_project(store, progress, lambda: notices.add(_DAMAGED_OUTLINE))
        if notices:
            with suppress(UserError):  # A file that is read-only does without.
                remake_outlines(store)
        loop = LearningLoop(project, store.settings(), runner, highest(store, "model_version"))
        session = cls(store, loop, clock, annotator)
        session.notices += notices
        return session

    @property
    def cost_model(self) -> CostModel:
        return self.loop.cost_model(self.annotator)

    @property
    def paused(self) -> bool:
        return self.current is not None and self.current.stopwatch.paused

    @property
    def is_complete(self) -> bool:
        queue = self.loop.queue
        return queue.n_finished + len(queue.excluded) == len(self.loop.sentence_ids)

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    @property
    def needs_model(self) -> bool:
        """Before `start`: whether the first sentence would lack a model that could be trained."""
        draft = self.journal.draft()
        is_ready = draft and (draft.is_begun or draft.prediction.model_version)
        return self.loop.model is None and len(self.loop.project.tagged) > 0 and not is_ready

    @property
    def awaits_model(self) -> bool:
        """Whether the open sentence has blanks that the training under way will fill in."""
        current, loop = self.current, self.loop
        is_coming = loop.busy and loop.model is None and loop.queue.n_finished > 0
        return bool(
            is_coming and current and None in current.tags and self.opener.may_change(current)
        )

    @property
    def opener(self) -> Opener:
        return Opener(self.store, self.loop, self.clock, self.annotator, self.settings)

    def load_cached_model(self) -> None:
        """On the runner. It serves until the first training ends."""
        self.loop.start_from(self.model_cache.loading(self.loop), self.notices.append)

    def fill_in(self) -> bool:
        """Give the model's tags to a sentence that came before the model, if it is untouched."""
        current = self.current
        if self._other_work or not (
            current and self.loop.model and self.opener.may_change(current)
        ):
            return False
        with suppress(UserError):  # The owner's next `save` will tell.
            self.current = self.opener.filled_in(current)
        return self.current is not current

    def start(self) -> None:
        """Go on with the sentence that was left open, else take the next."""
        if (draft := self.journal.draft()) and draft.sentence_id in self.loop.index_of:
            sentence = self.store.sentence(draft.sentence_id)
            # Confirming a sentence decides its disputes, so it must not come unasked.
            is_unasked = draft.prediction.opening is not Opening.REVIEW
            is_barred = is_unasked and sentence.id in self.loop.disputed_ids
            if still_fits(draft, sentence, self.loop.tagset) and not is_barred:
                neighbours, limit = self.store.neighbours(sentence), self.settings.idle_seconds
                self.current = OpenSentence.from_draft(
                    draft, sentence, neighbours, self.clock, limit
                )
                self.loop.queue.claim(self.loop.index_of[sentence.id])
        if draft and self.current is None and draft.active_seconds:
            visit = draft.abandoned(now := self.clock.now())
            self._unsaved.append(Event(Action.LEAVE, draft.sentence_id, now, work=visit))
        self.advance()

    def advance(self, *, pretag: bool = True) -> None:
        """If no sentence is open, open the best that is free. This never waits for the model."""
        if self.current is None:
            aside = self._put_aside
            if aside and self._is_open(aside.sentence.id):
                self.current = self.opener.again(aside.sentence.id, aside)
            else:
                self.current = self.opener.next(pretag=pretag)
            self._put_aside = None
        self.loop.refresh()

    def review(self, sentence_id: int, cursor: int = 0) -> None:
        """Open any sentence, with its status as it is. The one that was open comes back after."""
        current = self.current
        if current and current.sentence.id != sentence_id:
            self.leave()
            if not current.is_under_review:
                self._put_aside = current
        if self.current is None:
            self.current = self.opener.for_review(sentence_id, self.take_back(sentence_id))
        self.current.cursor = cursor

    def set_tag(self, tag: str) -> None:
        """Give the word at the cursor a tag of the tagset."""
        current = self._current
        if tag not in self.loop.tagset:
            raise UserError(f"{tag} is not in the tagset.")
        if current.sentence.tags[current.cursor] != tag:
            is_correction = tag != current.tags[current.cursor]
            current.set_tag(tag)
            tags = {current.sentence.word_ids[current.cursor]: tag}
            self._unsaved.append(Event(Action.TAG, current.sentence.id, self.clock.now(), tags))
            if is_correction:
                self.opener.redecode(current)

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
            self.loop.set_sentence(sentence.id, current.tags, Status.CONFIRMED)
        self.update_timings()

    def skip(self) -> bool:
        """Put the sentence off, with its tags. False if it is finished, and so is only left."""
        sentence = self._current.sentence
        if not sentence.status.is_open:
            self.leave()
            return False
        self._end_visit(Action.SKIP, {}, {sentence.id: Status.SKIPPED})
        self.loop.set_sentence(sentence.id, sentence.tags, Status.SKIPPED)
        self.loop.queue.skip(self.loop.index_of[sentence.id])
        return True

    def exclude(self) -> None:
        sentence = self._current.sentence
        self._end_visit(Action.EXCLUDE, {}, {sentence.id: Status.EXCLUDED})
        self.loop.set_sentence(sentence.id, sentence.tags, Status.EXCLUDED)

    def retag(self) -> None:
        """Open the sentence afresh with the model at hand. What a person set in it stays."""
        sentence = self._current.sentence
        self.leave(Action.RETAG)
        self.current = self.opener.again(sentence.id)

    def commit(
        self,
        action: Action,
        *,
        tags: Mapping[int, str] | None = None,
        statuses: Mapping[int, Status] | None = None,
        rows: Sequence[RowChange] = (),
    ) -> None:
        """One step of undo, which may change any sentence. See `Event`."""
        self.enact(
            replace(self._event(action), tags=tags or {}, statuses=statuses or {}, rows=rows)
        )

    def enact(self, event: Event) -> None:
        """As `commit`, for an event that is ready made."""
        if event.is_step:
            timed = replace(event, work=self._event(event.action).work)
            self.follow(self._record([timed], self.current))

    def leave(self, action: Action = Action.LEAVE) -> None:
        """End the visit, with the sentence's status as it is."""
        self._record([self._ending(action)], None)
        self.put_away()

    def repair(self, repair: Repair, cursor: int, rows: Sequence[RowChange] = ()) -> None:
        """Of the open sentence. Its visit ends, and a new one begins in the first part."""
        current = self._current
        leaving = self._ending(Action.LEAVE)
        event = replace(self._event(Action.REPAIR), rows=rows, repair=repair)
        event_id = self._record([leaving, event], None)
        self._close()
        self.follow(event_id)
        self.current = self.opener.again(current.sentence.id, current)
        self.current.cursor = cursor
        if self._other_work:  # The time is still the other work's.
            self.current.stopwatch.pause()

    @contextmanager
    def doing_other_work(self, kind: WorkKind) -> Iterator[None]:
        """Meanwhile the time goes to this, and not to the open sentence."""
        was_paused = self.paused
        self.pause()
        if current := self.current:  # So that a search finds the latest tags too.
            self.loop.set_sentence(
                current.sentence.id, current.sentence.tags, current.sentence.status
            )
        self._other_work = OtherWorkTimer(kind, self.clock, self.settings.idle_seconds)
        try:
            yield
        finally:
            if (last := self._event(Action.REVIEW)).work and last.work.time.wall_seconds:
                self._unsaved.append(last)
            self._other_work = None
            if not was_paused:
                self.resume()

    def pause(self) -> None:
        if self.current and not self.paused:
            self.current.stopwatch.pause()
            self._unsaved.append(Event(Action.PAUSE, self.current.sentence.id, self.clock.now()))

    def resume(self) -> None:
        if self.current and self.paused:
            self.current.stopwatch.resume()
            self._unsaved.append(Event(Action.RESUME, self.current.sentence.id, self.clock.now()))

    def touch(self) -> None:
        """Note that the annotator is there."""
        if timed := self._other_work or self.current:
            timed.stopwatch.touch()

    def save(self) -> None:
        self.journal.record(self._unsaved, self.current.draft() if self.current else None)
        self._unsaved = []

    def save_into(self, path: Path) -> None:
        """Give a copy of the project all that it lacks, and the edits that this could not take."""
        draft = self.current.draft() if self.current else None
        with Store.open(path) as copy:
            copy.catch_up_with(self.store)
            Journal(copy, self.annotator).record(self._unsaved, draft)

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

    def put_away(self) -> None:
        """The open sentence, with its status as it is, once its visit has been logged."""
        sentence = self._current.sentence
        self._close()
        self.loop.set_sentence(sentence.id, sentence.tags, sentence.status)

    def take_back(self, sentence_id: int) -> OpenSentence | None:
        """The visit that was put aside, if it was to this sentence."""
        aside = self._put_aside
        if aside is None or aside.sentence.id != sentence_id:
            return None
        self._put_aside = None
        return aside

    def ended(self, sentence_id: int) -> OpenSentence | None:
        """Its latest visit, as it looked before a recent confirm, skip or exclusion."""
        return next((visit for visit in self._ended if visit.sentence.id == sentence_id), None)

    def follow(self, event_id: int) -> None:
        """Bring the loop and the open sentence up to date with a change that was made elsewhere."""
        loop, current, reach = self.loop, self.current, self.journal.reach(event_id)
        id_of = dict(zip(loop.tagset, loop.project.tag_ids, strict=True))
        loop.follow(self.store, reach)
        if reach.changes_tagset:
            self._ended.clear()
            for visit in filter(None, (current, self._put_aside)):
                self.opener.follow_tagset(visit, id_of, reach, is_shown=visit is current)
        if current:
            loop.queue.claim(loop.index_of[current.sentence.id])
            was_excluded = current.sentence.status is Status.EXCLUDED
            current.update(self.store.sentence(current.sentence.id), current.proposal)
            if current.sentence.status is Status.EXCLUDED and not was_excluded:
                self.leave()
            elif reach.changes_tagset:
                with suppress(UserError):  # The owner's next `save` will tell.
                    self.save()
        loop.refresh()

    def update_timings(self) -> None:
        self.loop.set_timings(self.annotator, timings_of(self.store, self.annotator))

    @property
    def _current(self) -> OpenSentence:
        if self.current is None:
            raise RuntimeError("no sentence is open")
        return self.current

    def _is_open(self, sentence_id: int) -> bool:
        return sentence_id in self.loop.index_of and self.store.sentence(sentence_id).status.is_open

    def _event(self, action: Action) -> Event:
        """With the time of any other work so far."""
        sentence_id = self.current.sentence.id if self.current else self.loop.sentence_ids[0]
        stretch = self._other_work.stretch(self.cost_model) if self._other_work else None
        return Event(action, sentence_id, self.clock.now(), work=stretch)

    def _record(self, events: Sequence[Event], left_open: OpenSentence | None) -> int:
        draft = left_open.draft() if left_open else None
        event_id = self.journal.record([*self._unsaved, *events], draft)
        self._unsaved = []
        if self._other_work and isinstance(events[-1].work, OtherWork):
            self._other_work.begin_stretch()
        return event_id

    def _ending(self, action: Action) -> Event:
        current = self._current
        return Event(action, current.sentence.id, self.clock.now(), work=current.visit())

    def _end_visit(self, action: Action, tags: dict[int, str], statuses: dict[int, Status]) -> None:
        self._record([replace(self._ending(action), tags=tags, statuses=statuses)], None)
        self._ended.appendleft(self._current)
        self._close()

    def _close(self) -> None:
        self.loop.queue.release(self.loop.index_of[self._current.sentence.id])
        self.current = None


def _study_design(settings: Settings) -> tuple[object, ...]:
    return settings.study, settings.study_block, settings.study_seed


def _agrees(known: Tags, tags: Tags) -> bool:
    return all(own in (None, tag) for own, tag in zip(known, tags, strict=True))
