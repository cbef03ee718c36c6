"""Why the open sentence came, and which would come next."""

from dataclasses import dataclass

from annotator_app.project.records import Reason
from annotator_app.session.state import SessionState


@dataclass(frozen=True)
class RankedSentence:
    """The numbers are None where no ranking gave them."""

    words: tuple[str, ...]
    strategy: str | None
    benefit: float | None
    cost: float | None
    seconds: float | None
    roi: float | None


@dataclass(frozen=True)
class Upcoming:
    strategy: str
    """That of the upcoming sentences."""
    next_strategy: str | None
    """One that has been chosen, and takes over with the next ranking."""
    current: RankedSentence | None
    sentences: list[RankedSentence]
    is_drawn: bool
    """Whether the open sentence is one of the random share."""


def upcoming(state: SessionState, n: int) -> Upcoming | None:
    """None in a study, where the numbers would tell the annotator whose turn it is."""
    loop = state.loop
    if loop.plan.is_study or loop.serving.is_study:
        return None
    serving, chosen = loop.serving.strategies[0].name, loop.plan.strategies[0].name
    sentences = [
        RankedSentence(
            state.store.sentence(loop.sentence_ids[lease.sentence]).words,
            serving,
            lease.benefit,
            lease.cost,
            lease.seconds,
            lease.roi,
        )
        for lease in loop.queue.upcoming(n)
    ]
    return Upcoming(
        serving,
        None if chosen == serving or loop.serving.fault else chosen,
        _current(state),
        sentences,
        state.current is not None and state.current.prediction.reason is Reason.RANDOM,
    )


def _current(state: SessionState) -> RankedSentence | None:
    if state.current is None or state.current.prediction.study_block:
        return None
    why = state.current.prediction
    cost = why.benefit / why.roi if why.benefit and why.roi else None
    words = state.current.sentence.words
    return RankedSentence(words, why.strategy, why.benefit, cost, why.predicted_seconds, why.roi)
