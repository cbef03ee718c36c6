"""What the machine has to say of a sentence, frozen when it is opened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, Self

import numpy as np

from annotator_app.corpus.sentence import Tags
from annotator_app.session.encoding import decode, encode
from annotator_app.session.learning_loop import LearningLoop
from selection import pretag
from tagger import NO_TAG

N_ALTERNATIVES: Final = 9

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
