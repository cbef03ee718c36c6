"""What the slot at the cursor could be given, whichever layer it is in."""

from functools import lru_cache

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.tags.features import FeatureIndex
from annotator_app.session.completion import complete, complete_text
from annotator_app.session.open_sentence import OpenSentence
from annotator_app.session.session import Session


def likely_tags(session: Session, visit: OpenSentence) -> tuple[str, ...]:
    """Those of the word's alternatives, and then of the lexicon."""
    row = session.layers.index(visit.layer)
    offered = (analysis[row] for analysis, _ in visit.alternatives)
    listed = session.corpus.lexicon_tags(visit.sentence.words[visit.cursor], visit.layer)
    return tuple(dict.fromkeys(filter(None, (*offered, *listed))))


def completions_for(session: Session, visit: OpenSentence, typed: str) -> tuple[str, ...]:
    tagset = session.tagsets[visit.layer]
    if visit.layer is Layer.FEATS:
        own, index = visit.tag_at(*visit.slot), session.corpus.usage.features()
        return _features(typed, own, visit.part_of_speech, index, session.corpus.revision)
    likely = likely_tags(session, visit)
    if visit.layer.has_tagset:
        return complete(typed, tagset, likely)
    unsaved = filter(None, visit.sentence.layers[visit.layer])
    if visit.layer is Layer.GLOSS:
        return complete_text(typed, tagset, (*likely, *unsaved))
    # A lemma that the model has made up is an alternative already, and is seldom what is typed.
    new = (lemma for lemma in unsaved if lemma not in tagset)
    met = [lemma for lemma in likely if lemma in tagset or not typed]
    return complete_text(typed, tagset, (*met, *new), visit.sentence.words[visit.cursor])


@lru_cache(maxsize=4)  # After each key, several widgets ask the same.
def _features(
    typed: str, own: str | None, pos: str | None, index: FeatureIndex, revision: int
) -> tuple[str, ...]:
    return tuple(index.complete(typed, own, pos))
