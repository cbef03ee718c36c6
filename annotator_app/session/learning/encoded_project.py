"""Between the project's sentences and tag names, and the libraries' arrays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.sentence import Tags
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.errors import Progress, no_progress
from annotator_app.project.outlines import (
    NUMBER,
    STATUSES,
    changed_statuses,
    changed_tags,
    outlines,
)
from annotator_app.project.records import Settings, Status
from annotator_app.project.store import Store
from annotator_app.project.team import shares
from selection import Pool, Queue, Strategy
from tagger import NO_TAG, Model, TagDictionary, Text, TrainingOptions, train


def encode(tags: Iterable[str | None], tagset: Tagset) -> NDArray[np.int32]:
    """A tag that is not in the tagset becomes NO_TAG."""
    index = tagset.index
    return np.array([index.get(tag, NO_TAG) if tag else NO_TAG for tag in tags], np.int32)


def decode(tags: NDArray[np.int32], tagset: Tagset) -> Tags:
    return tuple(None if tag == NO_TAG else tagset.names[tag] for tag in tags.tolist())


@dataclass(frozen=True, eq=False)
class EncodedProject:
    """A project's corpus, in corpus order. The words of an excluded sentence have no `tags`."""

    tagset: Tagset
    tag_ids: Sequence[int]
    dictionary: TagDictionary
    sentence_ids: Sequence[int]
    confirmed: Sequence[int]
    """Indices of sentences, as are the next three."""
    skipped: Sequence[int]
    excluded: Sequence[int]
    in_other_hands: Sequence[int]
    disputed_ids: frozenset[int]
    is_hand_out: bool
    text: Text
    tags: NDArray[np.int32]
    imported: NDArray[np.int32]

    @cached_property
    def tagged(self) -> NDArray[np.int64]:
        """The words that have one of `tags`."""
        return np.flatnonzero(self.tags != NO_TAG)

    def pool(self, settings: Settings) -> Pool:
        return Pool(self.text, self.tags, self.imported if settings.show_suggestions else None)

    def queue(self, pool: Pool, strategy: Strategy, seed: int) -> Queue:
        """With each sentence's status."""
        queue = Queue(pool, strategy, seed)
        for index in self.confirmed:
            queue.finish(index)
        for index in self.skipped:
            queue.skip(index)
        for index in self.excluded:
            queue.exclude(index)
        return queue

    def train(self, tags: NDArray[np.int32], seed: int, progress: Progress) -> Model:
        """Afresh, on `tags` or some of them."""
        return train(
            self.text,
            tags,
            len(self.tagset),
            TrainingOptions(seed=seed),
            progress=progress,
            tag_names=self.tagset.names,
            dictionary=self.dictionary,
        )


def encode_project(
    store: Store, progress: Progress = no_progress, on_damage: Callable[[], None] = lambda: None
) -> EncodedProject:
    """`on_damage` hears of each outline that had to be passed over."""
    spellings: list[str] = []
    runs = []
    for outline in outlines(store, progress, on_damage):
        ids, statuses, lengths, words, *tags = (np.frombuffer(c, NUMBER) for c in outline[1:])
        runs.append((ids, statuses, lengths, words + len(spellings), *tags))
        spellings += outline.spellings
    ids, statuses, lengths, words, imported, tag_ids = map(np.concatenate, zip(*runs, strict=True))
    runs.clear()
    text = Text.from_spellings(spellings, words, lengths)

    index_of = np.full(ids.max() + 1, -1)
    index_of[ids] = np.arange(len(ids))
    sentences, new_statuses = _located(changed_statuses(store), 2, index_of)
    statuses[sentences] = new_statuses
    sentences, places, new_tag_ids = _located(changed_tags(store), 3, index_of)
    tag_ids[text.offsets[sentences] + places] = new_tag_ids

    confirmed, skipped, excluded = (
        np.flatnonzero(statuses == STATUSES.index(status)).tolist()
        for status in (Status.CONFIRMED, Status.SKIPPED, Status.EXCLUDED)
    )
    tag_ids[text.word_indices(excluded)] = 0

    # The tagset is read last, so that it holds any tag that was added meanwhile.
    tagset, id_of, names = store.tagset(), store.tag_ids(), store.tag_names()
    index_of_id = np.full(store.next_tag_id(), NO_TAG, np.int32)
    index_of_id[list(names)] = encode(names.values(), tagset)
    return EncodedProject(
        tagset,
        [id_of[name] for name in tagset],
        _dictionary(store, index_of_id.tolist()),
        sentence_ids := ids.tolist(),
        confirmed,
        skipped,
        excluded,
        np.flatnonzero(np.isin(ids, list(shares.in_other_hands(store, sentence_ids)))).tolist(),
        frozenset(shares.disputed(store)),
        store.handed_to() is not None,
        text,
        index_of_id[tag_ids],
        index_of_id[imported],
    )


def _dictionary(store: Store, index_of_id: Sequence[int]) -> TagDictionary:
    _, entries = store.lexicon() or ("", {})
    return TagDictionary(
        {
            word: [index_of_id[tag] for tag in tags if index_of_id[tag] != NO_TAG]
            for word, tags in entries.items()
        }
    )


def _located(
    rows: Sequence[tuple[int, ...]], width: int, index_of: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Their columns, with a sentence's index for its id. One imported meanwhile is left out."""
    table = np.array(rows, np.int64).reshape(-1, width)
    table = table[table[:, 0] < len(index_of)]
    table[:, 0] = index_of[table[:, 0]]
    return table.T
