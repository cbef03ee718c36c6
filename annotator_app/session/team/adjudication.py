"""The disputes that merging has left, and deciding them."""

from collections.abc import Iterable

from annotator_app.corpus.layers import Layer
from annotator_app.project.team.adjudication import decision_event, other_version
from annotator_app.project.team.comparing import Comparison, comparison
from annotator_app.project.team.disputes import Decided, Dispute, Version, decisions, open_disputes
from annotator_app.session.state import SessionState


class Adjudication:
    def __init__(self, state: SessionState) -> None:
        self._state = state

    def open(self) -> list[Dispute]:
        return open_disputes(self._state.store)

    def decided(self) -> list[Decided]:
        return decisions(self._state.store)

    def comparison(self, dispute: Dispute, all_open: Iterable[Dispute]) -> Comparison:
        return comparison(self._state.store, dispute, all_open)

    def other_version(self, dispute: Dispute, tag: str) -> Version:
        """Features may be given as they are typed, to change those of the first version."""
        if dispute.layer is Layer.FEATS:
            index = self._state.usage.features()
            tag = next(iter(index.complete(tag, dispute.versions[0].title, None)), tag)
        return other_version(self._state.store, dispute, tag)

    def decide(self, dispute: Dispute, version: Version) -> None:
        state = self._state
        if state.current and state.current.sentence.id in dispute.sentence_ids:
            state.leave()
        state.commit_event(decision_event(state.store, dispute, version, state.clock.now()))
