"""What the machine puts on screen: which sentence, with what tags, and at what expected cost."""

import random
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from annotator_app.corpus.sentence import Tags, overlaid
from annotator_app.errors import UserError
from annotator_app.project.log.drafts import Draft, Proposal
from annotator_app.project.log.lookups import latest_block
from annotator_app.project.log.reader import last_visit
from annotator_app.project.records import (
    Opening,
    Prediction,
    Reach,
    Reason,
    Settings,
    StoredSentence,
)
from annotator_app.project.store import Store
from annotator_app.session.learning.learning_loop import LearningLoop
from annotator_app.session.learning.plan import Turn
from annotator_app.session.open_sentence import OpenSentence, still_fits
from annotator_app.session.proposal import blank, model_alone, propose
from annotator_app.session.stopwatch import Clock, Stopwatch
from selection import Lease, Strategy


@dataclass(frozen=True)
class Opener:
    """Each sentence that it opens is leased from the loop's queue."""

    store: Store
    loop: LearningLoop
    clock: Clock
    annotator: str
    settings: Settings

    def next(self, *, pretag: bool) -> OpenSentence | None:
        loop, turn = self.loop, self._next_turn()
        if (lease := self._draw() or loop.queue.lease(Strategy(turn.strategy))) is None:
            return None
        try:
            sentence, reason = self._read(loop.sentence_ids[lease.sentence]), Reason(lease.reason)
            proposal = (
                self.proposal(sentence, self._tags_of_confirmed_twin(lease.sentence))
                if pretag and not (reason is Reason.RANDOM and self._falls_blind(sentence))
                else blank(len(sentence.words))
            )
            return self._open(sentence, proposal, Opening.SERVED, turn, reason, lease)
        except UserError:
            loop.queue.release(lease.sentence)
            raise

    def resumed(self, draft: Draft) -> OpenSentence | None:
        """The visit that was under way when the project was closed, if it can go on."""
        if draft.sentence_id not in self.loop.index_of:
            return None
        sentence = self.store.sentence(draft.sentence_id)
        # Confirming a sentence decides its disputes, so it must not come unasked.
        is_unasked = draft.prediction.opening is not Opening.REVIEW
        is_barred = is_unasked and sentence.id in self.loop.disputed_ids
        if is_barred or not still_fits(draft, sentence, self.loop.tagset):
            return None
        neighbours, limit = self.store.neighbours(sentence), self.settings.idle_seconds
        visit = OpenSentence.from_draft(draft, sentence, neighbours, self.clock, limit)
        return self._claim(visit, None)

    def again(
        self, sentence_id: int, earlier: OpenSentence | None = None, tags: Tags | None = None
    ) -> OpenSentence:
        """All the time spent on a sentence goes to the strategy that served it.

        Args:
            earlier: A visit that this one is to look like.
            tags: To be proposed, if they still fit.
        """
        if earlier and earlier.is_under_review:
            return self.for_review(sentence_id, earlier)
        sentence = self._read(sentence_id)
        turn: Turn | None = Turn(self.loop.serving.strategies[0].name)
        if last := last_visit(self.store, self.annotator, sentence_id):
            turn = Turn(last.strategy, last.study_block) if last.strategy else None
        proposal = self.proposal(sentence, tags if len(tags or ()) == len(sentence.words) else None)
        was_blind = self.withholds(earlier) if earlier else tags is not None and not any(tags)
        if was_blind and self.settings.blind_share:
            proposal = blank(len(sentence.words))
        return self._claim(self._open(sentence, proposal, Opening.REOPENED, turn), earlier)

    def for_review(self, sentence_id: int, earlier: OpenSentence | None = None) -> OpenSentence:
        sentence = self._read(sentence_id)
        return self._claim(
            self._open(sentence, self.proposal(sentence), Opening.REVIEW, None), earlier
        )

    def may_change(self, visit: OpenSentence) -> bool:
        """Whether it came before any model, and nobody has touched it."""
        is_untouched = not (visit.is_begun or any(visit.sentence.tags))
        return is_untouched and not visit.prediction.model_version and not self.withholds(visit)

    def filled_in(self, early: OpenSentence) -> OpenSentence:
        """The same visit with the model's tags. If they differ, the wait for them is not timed."""
        why, index = early.prediction, self.loop.index_of[early.sentence.id]
        proposal = self.proposal(early.sentence, self._tags_of_confirmed_twin(index))
        turn = Turn(why.strategy, why.study_block) if why.strategy else None
        fresh = self._open(early.sentence, proposal, why.opening, turn, why.reason)
        fresh.cursor, fresh.stopwatch = early.cursor, early.stopwatch
        if fresh.tags != early.tags:
            fresh.stopwatch.restart()
        if fresh.tags == early.tags or fresh.stopwatch.interrupted:
            fresh.started_at = early.started_at
        return fresh

    def proposal(self, sentence: StoredSentence, tags: Tags | None = None) -> Proposal:
        if self._hides_suggestions(sentence):
            return blank(len(sentence.words))
        return propose(self.loop, self.loop.index_of[sentence.id], tags)

    def withholds(self, visit: OpenSentence) -> bool:
        """Whether the model's tags are to be kept from the annotator."""
        is_blind = self.settings.blind_share > 0 and visit.is_blind
        return is_blind or self._hides_suggestions(visit.sentence)

    def redecode(self, visit: OpenSentence) -> None:
        """If the settings ask for it: the untouched words after the cursor, given all others."""
        if self.settings.redecode and self.loop.model and not self.withholds(visit):
            after = range(visit.cursor + 1, len(visit))
            free = {word: word for word in after if visit.is_untouched(word)}
            fixed = tuple(None if n in free else tag for n, tag in enumerate(visit.tags))
            fresh = propose(self.loop, self.loop.index_of[visit.sentence.id], fixed=fixed)
            visit.update(visit.sentence, visit.proposal.amended(fresh, free))

    def follow_tagset(
        self, visit: OpenSentence, old_ids: Mapping[str, int], reach: Reach, *, is_shown: bool
    ) -> None:
        names = self.store.tag_names()
        visit.rename_tags({old: names[n] for old, n in old_ids.items() if n in names})
        # Which of these words had the tag that has been taken out again is no longer known.
        if parted := {names[tag_id] for tag_id in reach.parted_tag_ids}:
            fresh = self.proposal(visit.sentence) if is_shown else blank(len(visit))
            visit.propose_afresh(parted, fresh)

    def _read(self, sentence_id: int) -> StoredSentence:
        """A file that has been replaced could hold any other under that id."""
        sentence = self.store.sentence(sentence_id)
        self.store.check_unchanged()
        return sentence

    def _hides_suggestions(self, sentence: StoredSentence) -> bool:
        """One for a disputed word would let Enter decide it."""
        return self.settings.hide_suggestions or sentence.id in self.loop.disputed_ids

    def _claim(self, opened: OpenSentence, earlier: OpenSentence | None) -> OpenSentence:
        if earlier:
            opened.take_over(earlier)
        self.loop.queue.claim(self.loop.index_of[opened.sentence.id])
        return opened

    def _draw(self) -> Lease | None:
        """With no model, a random sentence would measure nothing."""
        loop = self.loop
        if not (loop.model and loop.plan.takes_draws and loop.serving.takes_draws):
            return None
        stream = zlib.crc32(self.annotator.encode())
        return loop.queue.draw(self.settings.random_share, stream, loop.beyond_the_share)

    def _falls_blind(self, sentence: StoredSentence) -> bool:
        """By a coin of the sentence's own, so that it falls the same way after an undo."""
        coin = random.Random(f"{self.settings.seed} {sentence.id}")
        return coin.random() < self.settings.blind_share

    def _next_turn(self) -> Turn:
        plan = self.loop.serving
        if plan.is_study and plan == self.loop.plan:
            return plan.next_turn(self.annotator, *latest_block(self.store, self.annotator))
        return Turn(plan.strategies[0].name)

    def _tags_of_confirmed_twin(self, index: int) -> Tags | None:
        twin = next(filter(self.loop.queue.is_finished, self.loop.queue.duplicates(index)), None)
        return None if twin is None else self.store.sentence(self.loop.sentence_ids[twin]).tags

    def _open(
        self,
        sentence: StoredSentence,
        proposal: Proposal,
        opening: Opening,
        turn: Turn | None,
        reason: Reason | None = None,
        lease: Lease | None = None,
    ) -> OpenSentence:
        cost_model = self.loop.cost_model(self.annotator)
        words = zip(sentence.tags, proposal.confidence, strict=True)
        expected_corrections = sum(1 - confidence for own, confidence in words if not own)
        index = self.loop.index_of[sentence.id]
        model_tags, model_expected_errors = model_alone(self.loop, index, sentence.tags)
        prediction = Prediction(
            model_tags=model_tags,
            model_expected_errors=model_expected_errors,
            strategy=turn.strategy if turn else None,
            study_block=turn.study_block if turn else None,
            opening=opening,
            reason=reason,
            benefit=lease.benefit if lease else None,
            roi=lease.roi if lease else None,
            model_version=self.loop.model_version,
            expected_corrections=expected_corrections,
            predicted_seconds=cost_model.seconds(len(sentence.words), expected_corrections),
            **asdict(cost_model),
        )
        shown = overlaid(sentence.tags, proposal.tags)
        return OpenSentence(
            sentence,
            self.store.neighbours(sentence),
            proposal,
            prediction,
            shown,
            shown,
            self.clock.now(),
            Stopwatch(self.clock, self.settings.idle_seconds),
        )
