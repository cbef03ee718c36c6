"""Why the open sentence came, and which would come next."""

from dataclasses import dataclass

from annotator_app.project.records import Reason
from annotator_app.session.session import Session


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


def upcoming(session: Session, n: int) -> Upcoming | None:
    """None in a study, where the numbers would tell the annotator whose turn it is."""
    loop = session.loop
    if loop.plan.is_study or loop.serving.is_study:
        return None
    serving, chosen = loop.serving.strategies[0].name, loop.plan.strategies[0].name
    sentences = [
        RankedSentence(
            session.store.sentence(loop.sentence_ids[lease.sentence]).words,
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
        _current(session),
        sentences,
        session.current is not None and session.current.prediction.reason is Reason.RANDOM,
    )


def _current(session: Session) -> RankedSentence | None:
    if session.current is None or session.current.prediction.study_block:
        return None
    why = session.current.prediction
    cost = why.benefit / why.roi if why.benefit and why.roi else None
    words = session.current.sentence.words
    return RankedSentence(words, why.strategy, why.benefit, cost, why.predicted_seconds, why.roi)
