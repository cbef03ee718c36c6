"""What a session does for the sake of other copies of its project."""

from annotator_app.project.team.adjudication import decision_event
from annotator_app.project.team.disputes import Dispute, Version
from annotator_app.session.session import Session


def decide(session: Session, dispute: Dispute, version: Version) -> None:
    if session.current and session.current.sentence.id in dispute.sentence_ids:
        session.leave()
    session.enact(decision_event(session.store, dispute, version, session.clock.now()))


def clock_off(session: Session) -> None:
    """Log the visit so far, as only the log travels. The sentence stays open, as it is."""
    if (current := session.current) and current.visit().time.active_seconds:
        was_paused = session.paused
        session.leave()
        session.current = session.opener.again(current.sentence.id, current)
        if was_paused:
            session.current.stopwatch.pause()
        session.save()
