"""What the machine has to say of a sentence, frozen when it is opened."""

from dataclasses import replace
from typing import Final

import numpy as np

from annotator_app.corpus.sentence import Tags
from annotator_app.project.log.drafts import Proposal
from annotator_app.session.learning.encoded_project import decode, encode
from annotator_app.session.learning.learning_loop import LearningLoop
from selection import pretag
from tagger import NO_TAG

N_ALTERNATIVES: Final = 9


def blank(length: int) -> Proposal:
    return Proposal((None,) * length, [0.0] * length, [True] * length, [[]] * length)


def model_alone(loop: LearningLoop, index: int, known: Tags) -> tuple[Tags | None, float | None]:
    """The model's own tags for the untagged words, and how many of them it expects to be wrong."""
    if (model := loop.model) is None:
        return None, None
    fixed = encode(known, loop.tagset)
    is_open = fixed == NO_TAG
    text = loop.project.text.select([index])
    decoding = model.decode(text, np.where(fixed < model.n_tags, fixed, NO_TAG))
    tags = decode(np.where(is_open, decoding.tags, NO_TAG), loop.tagset)
    return tags, float((1 - decoding.confidence[is_open]).sum())


def propose(
    loop: LearningLoop, index: int, tags: Tags | None = None, fixed: Tags | None = None
) -> Proposal:
    """Pre-tag a sentence with the model at hand.

    Args:
        tags: To be proposed in place of its own.
        fixed: To be taken as known, in place of those that the loop knows.
    """
    tagset, snapshot, text = loop.tagset, loop.snapshot(), loop.project.text
    if fixed:
        snapshot = replace(snapshot, changes={index: encode(fixed, tagset)})
    pretagging = pretag(snapshot, index, loop.model, encode(tags, tagset) if tags else None)
    best, chances = pretagging.tags.copy(), pretagging.distributions
    is_listed = np.zeros(chances.shape, np.bool_)
    for word, word_type in enumerate(text.types[text.span(index)].tolist()):
        if listed := loop.project.dictionary.tags_of(text.forms[word_type]):
            is_listed[word, listed] = True
            best[word] = listed[0] if best[word] == NO_TAG else best[word]
    priority = chances + is_listed
    offered = np.argsort(-priority, axis=1, kind="stable")[:, :N_ALTERNATIVES]
    alternatives = [
        [(tagset.names[t], round(float(chances[word, t]), 4)) for t in row if priority[word, t] > 0]
        for word, row in enumerate(offered)
    ]
    return Proposal(
        decode(best, tagset),
        pretagging.confidence.tolist(),
        pretagging.doubtful.tolist(),
        alternatives,
    )
