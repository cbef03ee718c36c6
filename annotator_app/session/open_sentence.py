"""The sentence on screen. Only the annotator changes it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from annotator_app.corpus.sentence import Tags, overlaid
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.project.log.drafts import Alternatives, Draft, Proposal
from annotator_app.project.records import Opening, Prediction, Reason, StoredSentence, Visit
from annotator_app.session.stopwatch import Clock, Stopwatch


@dataclass(eq=False)
class OpenSentence:
    sentence: StoredSentence
    """With the annotator's edits, saved or not."""
    neighbours: tuple[str, str]
    proposal: Proposal
    prediction: Prediction
    first_shown_tags: Tags
    shown_tags: Tags
    """The first, but for those that have changed without a correction of that word."""
    started_at: datetime
    stopwatch: Stopwatch
    cursor: int = 0
    accepted: set[int] = field(default_factory=set)
    """Words whose proposed tag has been looked at and passed."""
    is_begun: bool = False
    """Whether the annotator has done anything in it. From then on it never changes by itself."""

    def __len__(self) -> int:
        return len(self.sentence.words)

    @property
    def tags(self) -> Tags:
        return overlaid(self.sentence.tags, self.proposal.tags)

    @property
    def alternatives(self) -> Alternatives:
        """For the word at the cursor."""
        return self.proposal.alternatives[self.cursor]

    @property
    def is_under_review(self) -> bool:
        """Whether it was chosen from a list, and not served."""
        return self.prediction.opening is Opening.REVIEW

    @property
    def is_blind(self) -> bool:
        """Whether it came with no suggestions, though the model had some."""
        prediction = self.prediction
        is_drawn = prediction.reason is Reason.RANDOM or prediction.opening is Opening.REOPENED
        return is_drawn and any(prediction.model_tags or ()) and not any(self.proposal.tags)

    def is_doubtful(self, word: int) -> bool:
        return (self.proposal.doubtful[word] or self.is_redecoded(word)) and self.is_untouched(word)

    def is_untouched(self, word: int) -> bool:
        return not self.sentence.tags[word] and word not in self.accepted

    def is_redecoded(self, word: int) -> bool:
        return self.is_untouched(word) and self.shown_tags[word] != self.first_shown_tags[word]

    def is_changed(self, word: int) -> bool:
        return self.sentence.tags[word] not in (None, self.proposal.tags[word])

    def set_tag(self, tag: str) -> None:
        tags = list(self.sentence.tags)
        tags[self.cursor] = tag
        self.sentence = replace(self.sentence, tags=tuple(tags))

    def update(self, sentence: StoredSentence, proposal: Proposal) -> None:
        """A tag that changes by this is no correction."""
        before, self.sentence, self.proposal = self.tags, sentence, proposal
        changes = zip(self.shown_tags, before, self.tags, strict=True)
        self.shown_tags = tuple(shown if old == new else new for shown, old, new in changes)

    def take_over(self, earlier: Self) -> None:
        """Before it is shown: each word that was in an earlier visit looks as it did there."""
        was_at = {word: at for at, word in enumerate(_words(earlier.sentence))}
        places = {
            at: was_at[word] for at, word in enumerate(_words(self.sentence)) if word in was_at
        }
        self.proposal = self.proposal.amended(earlier.proposal, places)
        self.accepted = {at for at, old in places.items() if old in earlier.accepted}
        self.first_shown_tags = self.shown_tags = self.tags
        self.cursor, self.is_begun = min(earlier.cursor, len(self) - 1), earlier.is_begun

    def propose_afresh(self, tags: Collection[str], fresh: Proposal) -> None:
        """For the words that have been proposed one of these tags."""
        words = {at: at for at, tag in enumerate(self.proposal.tags) if tag in tags}
        self.accepted -= words.keys()
        self.update(self.sentence, self.proposal.amended(fresh, words))

    def rename_tags(self, names: Mapping[str | None, str]) -> None:
        def renamed(tags: Tags) -> Tags:
            return tuple(map(names.get, tags))

        self.first_shown_tags = renamed(self.first_shown_tags)
        self.shown_tags = renamed(self.shown_tags)
        self.sentence = replace(self.sentence, tags=renamed(self.sentence.tags))
        self.proposal = self.proposal.renamed(names)
        if model_tags := self.prediction.model_tags:
            self.prediction = replace(self.prediction, model_tags=renamed(tuple(model_tags)))

    def visit(self) -> Visit:
        """The visit as it would be logged if it ended now."""
        return Visit(
            sentence_id=self.sentence.id,
            prediction=self.prediction,
            time=self.stopwatch.time_since(self.started_at),
            proposed_tags=self.proposal.tags,
            first_shown_tags=self.first_shown_tags,
            shown_tags=self.shown_tags,
            final_tags=self.tags,
        )

    def draft(self) -> Draft:
        return Draft(
            sentence_id=self.sentence.id,
            status=self.sentence.status,
            proposal=self.proposal,
            prediction=self.prediction,
            first_shown_tags=self.first_shown_tags,
            shown_tags=self.shown_tags,
            started_at=self.started_at,
            active_seconds=self.stopwatch.active_seconds,
            cursor=self.cursor,
            accepted=sorted(self.accepted),
            is_begun=self.is_begun,
        )

    @classmethod
    def from_draft(
        cls,
        draft: Draft,
        sentence: StoredSentence,
        neighbours: tuple[str, str],
        clock: Clock,
        idle_limit: float,
    ) -> Self:
        return cls(
            sentence,
            neighbours,
            draft.proposal,
            draft.prediction,
            draft.first_shown_tags,
            draft.shown_tags,
            draft.started_at,
            Stopwatch(clock, idle_limit, carried=draft.active_seconds),
            draft.cursor,
            set(draft.accepted),
            draft.is_begun,
        )


def _words(sentence: StoredSentence) -> Iterable[tuple[int, str]]:
    return zip(sentence.word_ids, sentence.words, strict=True)


def still_fits(draft: Draft, sentence: StoredSentence, tagset: Tagset) -> bool:
    """Somebody else may have finished or repaired the sentence meanwhile, or renamed its tags."""
    proposal = draft.proposal
    named = {*proposal.tags, *(tag for word in proposal.alternatives for tag, _ in word)}
    return (
        (sentence.status.is_open or sentence.status == draft.status)
        and len(proposal.tags) == len(sentence.words)
        and not tagset.lacks(filter(None, named))
    )
