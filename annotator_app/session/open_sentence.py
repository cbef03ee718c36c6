"""The sentence on screen. Only the annotator changes it."""

from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Self

from annotator_app.corpus.sentence import Tags, overlaid
from annotator_app.project.journal import Draft
from annotator_app.project.records import Prediction, StoredSentence, Visit
from annotator_app.session.proposal import Alternatives, Proposal
from annotator_app.session.stopwatch import Clock, Stopwatch


@dataclass(eq=False)
class OpenSentence:
    sentence: StoredSentence
    """With the annotator's edits, saved or not."""
    neighbours: tuple[str, str]
    proposal: Proposal
    prediction: Prediction
    shown_tags: Tags
    """As they were when the visit began."""
    started_at: datetime
    stopwatch: Stopwatch
    cursor: int = 0
    accepted: set[int] = field(default_factory=set)
    """Words whose proposed tag has been looked at and passed."""

    def __len__(self) -> int:
        return len(self.sentence.words)

    @property
    def tags(self) -> Tags:
        return overlaid(self.sentence.tags, self.proposal.tags)

    @property
    def alternatives(self) -> Alternatives:
        """For the word at the cursor."""
        return self.proposal.alternatives[self.cursor]

    def is_doubtful(self, word: int) -> bool:
        return self.proposal.doubtful[word] and not (
            self.sentence.tags[word] or word in self.accepted
        )

    def is_changed(self, word: int) -> bool:
        return self.sentence.tags[word] not in (None, self.proposal.tags[word])

    def set_tag(self, tag: str) -> None:
        tags = list(self.sentence.tags)
        tags[self.cursor] = tag
        self.sentence = replace(self.sentence, tags=tuple(tags))

    def visit(self, now: datetime) -> Visit:
        """The visit as it would be logged if it ended now."""
        self.stopwatch.touch()
        active = self.stopwatch.active_seconds
        return Visit(
            sentence_id=self.sentence.id,
            prediction=self.prediction,
            started_at=self.started_at,
            active_seconds=active,
            # The calendar clock can be set back.
            wall_seconds=max((now - self.started_at).total_seconds(), active),
            interrupted=self.stopwatch.interrupted,
            proposed_tags=self.proposal.tags,
            shown_tags=self.shown_tags,
            final_tags=self.tags,
        )

    def draft(self) -> Draft:
        state = {
            "proposal": vars(self.proposal),
            "prediction": asdict(self.prediction),
            "shown_tags": self.shown_tags,
            "started_at": self.started_at.isoformat(),
            "active_seconds": self.stopwatch.active_seconds,
            "cursor": self.cursor,
            "accepted": sorted(self.accepted),
        }
        return Draft(self.sentence.id, state)

    @classmethod
    def from_draft(
        cls,
        draft: Draft,
        sentence: StoredSentence,
        neighbours: tuple[str, str],
        clock: Clock,
        idle_limit: float,
    ) -> Self:
        state, proposal = draft.state, draft.state["proposal"]
        alternatives = [[(tag, p) for tag, p in word] for word in proposal["alternatives"]]
        return cls(
            sentence,
            neighbours,
            Proposal(
                tuple(proposal["tags"]), proposal["confidence"], proposal["doubtful"], alternatives
            ),
            Prediction(**state["prediction"]),
            tuple(state["shown_tags"]),
            datetime.fromisoformat(state["started_at"]),
            Stopwatch(clock, idle_limit, carried=state["active_seconds"]),
            state["cursor"],
            set(state["accepted"]),
        )
