"""The visit that is under way, saved to outlast a crash. Its JSON is part of the format."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Self

from annotator_app.corpus.sentence import Tags
from annotator_app.project.records import Opening, Prediction, Reason, Status, TimeSpent, Visit
from annotator_app.project.store import Store

Alternatives = Sequence[tuple[str, float]]
"""Tags and their probabilities: those of the lexicon, then the others, each best first."""


@dataclass(frozen=True)
class Proposal:
    """Each field has an entry for each word."""

    tags: Tags
    confidence: Sequence[float]
    doubtful: Sequence[bool]
    alternatives: Sequence[Alternatives]

    def amended(self, other: Self, places: Mapping[int, int]) -> Self:
        """With what another says of some words. `places` has where each of them is in that."""
        tags, *rest = (
            [new[places[word]] if word in places else old[word] for word in range(len(old))]
            for old, new in zip(vars(self).values(), vars(other).values(), strict=True)
        )
        return type(self)(tuple(tags), *rest)

    def renamed(self, names: Mapping[str | None, str]) -> Self:
        """A tag with no new name goes, and tags with the same one are added up."""
        merged: list[dict[str, float]] = [{} for _ in self.tags]
        for chances, alternatives in zip(merged, self.alternatives, strict=True):
            for tag, chance in alternatives:
                if name := names.get(tag):
                    chances[name] = chances.get(name, 0) + chance
        return replace(
            self,
            tags=tuple(map(names.get, self.tags)),
            alternatives=[list(chances.items()) for chances in merged],
        )


@dataclass(frozen=True, kw_only=True)
class Draft:
    """The tags that the annotator has set are not here, but in the log."""

    sentence_id: int
    status: Status | None
    proposal: Proposal
    prediction: Prediction
    first_shown_tags: Tags
    shown_tags: Tags
    started_at: datetime
    active_seconds: float
    cursor: int
    accepted: Sequence[int]
    is_begun: bool

    def as_json(self) -> str:
        state = vars(self) | {
            "proposal": vars(self.proposal),
            "prediction": asdict(self.prediction),
            "started_at": self.started_at.isoformat(),
        }
        return json.dumps({name: value for name, value in state.items() if name != "sentence_id"})

    @classmethod
    def from_json(cls, sentence_id: int, text: bytes) -> Self:
        """Of any format version. A damaged one raises `ValueError`, `TypeError` or `KeyError`."""
        state = json.loads(text)
        proposal, prediction = Proposal(**state["proposal"]), _prediction(**state["prediction"])
        alternatives = [[(tag, float(p)) for tag, p in word] for word in proposal.alternatives]
        draft = cls(
            sentence_id=sentence_id,
            status=Status(state["status"]) if "status" in state else None,
            proposal=replace(proposal, tags=tuple(proposal.tags), alternatives=alternatives),
            prediction=prediction,
            first_shown_tags=tuple(state.get("first_shown_tags", state["shown_tags"])),
            shown_tags=tuple(state["shown_tags"]),
            started_at=datetime.fromisoformat(state["started_at"]),
            active_seconds=float(state["active_seconds"]),
            cursor=state["cursor"],
            accepted=list(state["accepted"]),
            is_begun=state.get("is_begun", bool(state["cursor"] or state["accepted"])),
        )
        by_word = (*vars(draft.proposal).values(), draft.first_shown_tags, draft.shown_tags)
        words = range(len(draft.shown_tags))
        if (
            {len(column) for column in (*by_word, prediction.model_tags or words)} != {len(words)}
            or not all(type(n) is int and n in words for n in (draft.cursor, *draft.accepted))
            or draft.started_at.tzinfo is None
            or draft.active_seconds < 0
        ):
            raise ValueError("its parts do not fit together")
        return draft

    def abandoned(self, now: datetime) -> Visit:
        """If it cannot be taken up again. Its time was spent all the same."""
        return Visit(
            sentence_id=self.sentence_id,
            prediction=self.prediction,
            time=TimeSpent(
                started_at=self.started_at,
                active_seconds=self.active_seconds,
                wall_seconds=max((now - self.started_at).total_seconds(), self.active_seconds),
                interrupted=True,
            ),
            proposed_tags=self.proposal.tags,
            first_shown_tags=self.first_shown_tags,
            shown_tags=self.shown_tags,
            final_tags=self.shown_tags,
        )


def _prediction(**saved: Any) -> Prediction:
    opening, reason = saved.get("opening"), saved["reason"]
    if opening is None:  # Before format 6, the reason said both.
        is_served = reason in tuple(Reason)
        opening, reason = (Opening.SERVED, reason) if is_served else (reason, None)
    typed: dict[str, Any] = {
        "opening": Opening(opening),
        "reason": reason and Reason(reason),
        "strategy": saved["strategy"] or None,
        "model_tags": saved.get("model_tags") and tuple(saved["model_tags"]),
    }
    return Prediction(**saved | typed)


def read_drafts(store: Store) -> dict[str, Draft | None]:
    """By annotator. None stands for one that is damaged."""
    drafts: dict[str, Draft | None] = {}
    for name, sentence_id, text in store.database.rows(
        """SELECT a.name, s.id, CAST(json AS BLOB) FROM draft
           JOIN annotator a ON a.id = annotator_id LEFT JOIN sentence s ON s.id = sentence_id"""
    ):
        try:
            drafts[name] = Draft.from_json(int(sentence_id), text)
        except (ValueError, TypeError, KeyError):
            drafts[name] = None
    return drafts


def open_seconds(store: Store) -> dict[str, float]:
    """By annotator, the active time so far of the visit that is under way."""
    return {name: draft.active_seconds for name, draft in read_drafts(store).items() if draft}
