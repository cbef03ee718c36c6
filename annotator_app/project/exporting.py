"""Writing a project's corpus. Every tag that a person set is always in it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path

from annotator_app.corpus import conllu
from annotator_app.corpus.sentence import Column, Provenance, TaggedSentence, Tags, overlaid
from annotator_app.corpus.writing import Writer, replacing
from annotator_app.errors import Progress, no_progress
from annotator_app.project.records import Status, StoredSentence
from annotator_app.project.store import Store
from annotator_app.wording import counted

Finisher = Callable[[Sequence[StoredSentence], Column], Iterator[TaggedSentence]]
"""Decides what is written for each of a batch of sentences."""


class Unconfirmed(StrEnum):
    KEEP = "keep"
    PREDICT = "predict"
    OMIT = "omit"


def export_corpus(
    store: Store, path: Path, write: Writer, finish: Finisher, progress: Progress = no_progress
) -> Counter[Provenance]:
    counts: Counter[Provenance] = Counter()
    column = store.settings().column

    def sentences() -> Iterator[TaggedSentence]:
        for batch in store.batches(progress):
            for sentence in finish(batch, column):
                counts[sentence.status] += 1
                yield sentence

    with replacing(path) as out:
        write(sentences(), out)
    return counts


def describe_counts(counts: Counter[Provenance]) -> str:
    parts = ", ".join(f"{counts[status]:,} {status}" for status in Provenance if counts[status])
    return counted(counts.total(), "sentence") + (f" ({parts})" if parts else "")


def keep(batch: Sequence[StoredSentence], column: Column) -> Iterator[TaggedSentence]:
    for sentence in batch:
        tags = overlaid(sentence.tags, sentence.imported)
        source = conllu.retagged(_source(sentence), column, tags)
        yield TaggedSentence(sentence.name, sentence.words, tags, source, _provenance(sentence))


def omit(batch: Sequence[StoredSentence], column: Column) -> Iterator[TaggedSentence]:
    for sentence in batch:
        if any(tags := sentence.tags):
            source = conllu.retagged(_source(sentence), column, tags, clear_others=True)
            yield TaggedSentence(sentence.name, sentence.words, tags, source, _provenance(sentence))


def predict(complete: Callable[[Sequence[Sequence[str]], Sequence[Tags]], list[Tags]]) -> Finisher:
    """`complete` takes sentences' words and known tags, and fills in the others."""

    def finish(batch: Sequence[StoredSentence], column: Column) -> Iterator[TaggedSentence]:
        completed = complete([s.words for s in batch], [s.tags for s in batch])
        for sentence, tags in zip(batch, completed, strict=True):
            source, status = conllu.retagged(_source(sentence), column, tags), _provenance(sentence)
            if tags != sentence.tags:
                source, status = conllu.marked_as_predicted(source), Provenance.PREDICTED
            yield TaggedSentence(sentence.name, sentence.words, tags, source, status)

    return finish


def _source(sentence: StoredSentence) -> str:
    """Imported predictions stop being predictions once a person confirms them."""
    confirmed = sentence.status is Status.CONFIRMED
    return conllu.unmarked(sentence.conllu) if confirmed else sentence.conllu


def _provenance(sentence: StoredSentence) -> Provenance:
    if sentence.status is Status.CONFIRMED:
        return Provenance.CONFIRMED
    if any(sentence.tags):
        return Provenance.PARTIAL
    return Provenance.IMPORTED if any(sentence.imported) else Provenance.UNTAGGED
