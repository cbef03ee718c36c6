"""Between the project's sentences and tag names, and the libraries' arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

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
    tags: list[str | None] = []
    imported: list[str | None] = []

    def sentences() -> Iterator[Sequence[str]]:
        for batch in store.batches(progress):
            for sentence in batch:
                sentence_ids.append(sentence.id)
                statuses.append(sentence.status)
                tags.extend(sentence.tags)
                imported.extend(sentence.imported)
                yield sentence.words

    text = Text.from_sentences(sentences())
    tagset = store.tagset()  # Last, so that it holds any tag that was added meanwhile.
    return EncodedProject(
        tagset, sentence_ids, statuses, text, encode(tags, tagset), encode(imported, tagset)
    )
