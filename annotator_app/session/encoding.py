"""Between the project's sentences and tag names, and the libraries' arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.sentence import Tags
from annotator_app.corpus.tagset import Tagset
from annotator_app.errors import Progress, no_progress
from annotator_app.project.records import Status
from annotator_app.project.store import Store
from tagger import NO_TAG, Text


def encode(tags: Iterable[str | None], tagset: Tagset) -> NDArray[np.int32]:
    """A tag that is not in the tagset becomes NO_TAG."""
    index = tagset.index
    return np.array([index.get(tag, NO_TAG) if tag else NO_TAG for tag in tags], np.int32)


def decode(tags: NDArray[np.int32], tagset: Tagset) -> Tags:
    return tuple(None if tag == NO_TAG else tagset.names[tag] for tag in tags.tolist())


@dataclass(frozen=True, eq=False)
class EncodedProject:
    """A project's corpus, in corpus order."""

    tagset: Tagset
    sentence_ids: Sequence[int]
    statuses: Sequence[Status]
    text: Text
    tags: NDArray[np.int32]
    imported: NDArray[np.int32]


def encode_project(store: Store, progress: Progress = no_progress) -> EncodedProject:
    sentence_ids: list[int] = []
    statuses: list[Status] = []
    tag_ids: list[NDArray[np.int32]] = []

    def sentences() -> Iterator[Sequence[str]]:
        for outline in store.outlines(progress):
            sentence_ids.extend(outline.ids)
            statuses.extend(map(Status, outline.statuses))
            tag_ids.append(np.array([outline.tag_ids, outline.imported_tag_ids], np.int32))
            for start, stop in pairwise(accumulate(outline.lengths, initial=0)):
                yield outline.forms[start:stop]

    text = Text.from_sentences(sentences())
    # The tagset is read last, so that it holds any tag that was added meanwhile.
    tagset, id_of = store.tagset(), store.tag_ids()
    index_of_id = np.full(max(id_of.values(), default=0) + 1, NO_TAG, np.int32)
    index_of_id[[id_of[name] for name in tagset]] = np.arange(len(tagset))
    tags, imported = index_of_id[np.hstack(tag_ids)]
    return EncodedProject(tagset, sentence_ids, statuses, text, tags, imported)
