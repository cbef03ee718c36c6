"""Undo and redo, across sentences and restarts."""

from typing import Final

from annotator_app.errors import ConflictError
from annotator_app.project.log.reader import last_visit
from annotator_app.project.records import Action, Step
from annotator_app.session.session import Session

_ENDINGS: Final = (Action.CONFIRM, Action.SKIP, Action.EXCLUDE)
"""Undoing one of these shows its sentence, and redoing it puts that away."""
_ON_A_SENTENCE: Final = (*_ENDINGS, Action.TAG, Action.REPAIR)


def next_step(session: Session, action: Action) -> Step | None:
    """What UNDO or REDO would act on."""
    if session.has_unsaved:
        session.save()
    return session.journal.next_step(action)


def replay(session: Session, action: Action) -> Action | None:
    """UNDO or REDO a step, and show its sentence if it has one. Returns which kind it was."""
    if (step := next_step(session, action)) is None:
        return None
    try:
        if step.action in _ON_A_SENTENCE and step.sentence_id in session.loop.index_of:
            _replay_on_its_sentence(session, action, step)
        else:
            repaired = session.journal.sentences_repaired(step)
            if session.current and session.current.sentence.id in repaired:
                session.leave()
            session.follow(session.journal.replay(action, step, session.clock.now(), None))
    except ConflictError as error:
        session.journal.give_up(step)
        raise ConflictError(f"Cannot {action} that step: {error}.") from None
    return step.action


def _replay_on_its_sentence(session: Session, action: Action, step: Step) -> None:
    current, loop, store, journal = session.current, session.loop, session.store, session.journal
    shows = action is Action.UNDO or step.action not in _ENDINGS
    is_here = current is not None and current.sentence.id == step.sentence_id
    stays = shows and is_here and step.action is not Action.REPAIR
    before = store.sentence(step.sentence_id)
    ended = current.visit() if current and not stays else None
    reach = journal.reach(journal.replay(action, step, session.clock.now(), ended))
    if ended:
        session.put_away()
    loop.follow(store, reach)
    if step.action is Action.SKIP:
        (loop.queue.unskip if shows else loop.queue.skip)(loop.index_of[step.sentence_id])
    session.update_timings()
    sentence = store.sentence(step.sentence_id)
    # If nothing has changed, somebody else has confirmed it since.
    if not shows or not (sentence.status.is_open or reach.is_repair or reach.sentence_ids):
        return
    if session.current is None:
        earlier = current if is_here else session.take_back(sentence.id)
        if step.action in _ENDINGS:
            earlier = earlier or session.ended(sentence.id)
        last = None if reach.is_repair else last_visit(store, session.annotator, sentence.id)
        proposed = last.proposed_tags if last else None
        session.current = session.opener.again(sentence.id, earlier, proposed)
    shown = session.current
    shown.sentence = sentence
    loop.queue.claim(loop.index_of[sentence.id])
    if step.action is Action.TAG:
        changed = (n for n, tag in enumerate(sentence.tags) if tag != before.tags[n])
        shown.cursor = next(changed, shown.cursor)
        session.opener.redecode(shown)
