"""What the machine has to say of a sentence, frozen when it is opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from annotator_app.corpus.sentence import Tags
from annotator_app.session.encoding import decode, encode
from annotator_app.session.learning_loop import LearningLoop
from selection import pretag

N_ALTERNATIVES: Final = 6

Alternatives = Sequence[tuple[str, float]]
"""Tags and their probabilities, best first."""


@dataclass(frozen=True)
class Proposal:
    """Each field has an entry for each word."""

    tags: Tags
    confidence: Sequence[float]
    doubtful: Sequence[bool]
    alternatives: Sequence[Alternatives]


def blank(length: int) -> Proposal:
    return Proposal((None,) * length, [0.0] * length, [True] * length, [[]] * length)


def propose(loop: LearningLoop, index: int, tags: Tags | None = None) -> Proposal:
    """Pre-tag a sentence with the model at hand. `tags` are proposed in place of its own."""
    tagset = loop.tagset
    pretagging = pretag(loop.snapshot(), index, loop.model, encode(tags, tagset) if tags else None)
    chances = pretagging.distributions
    best = np.argsort(-chances, axis=1, kind="stable")[:, :N_ALTERNATIVES]
    alternatives = [
        [(tagset.names[tag], round(float(row[tag]), 4)) for tag in tags if row[tag] > 0]
        for row, tags in zip(chances, best, strict=True)
    ]
    return Proposal(
        decode(pretagging.tags, tagset),
        pretagging.confidence.tolist(),
        pretagging.doubtful.tolist(),
        alternatives,
    )
