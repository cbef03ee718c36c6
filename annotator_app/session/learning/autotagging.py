"""A project's tagger at work with nobody correcting it: for export, and on other text."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Self

from annotator_app.corpus.formats import conllu
from annotator_app.corpus.formats.registry import writer_for
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import Provenance, Sentence, TaggedSentence, Tags, overlaid
from annotator_app.corpus.tags.tagset import Tag, Tagset
from annotator_app.errors import Progress, UserError, no_progress, part_of
from annotator_app.project import exporting
from annotator_app.project.exporting import Export, Only, Unconfirmed
from annotator_app.project.store import Store
from annotator_app.project.team.disputes import open_disputes
from annotator_app.session.learning import model_files
from annotator_app.session.learning.encoded_project import decode, encode, encode_project
from annotator_app.wording import counted
from tagger import NO_TAG, Model, Text


class Autotagger:
    """A model, and the column that its tags belong in."""

    def __init__(self, model: Model, column: Layer) -> None:
        self.model, self.column = model, column
        self._tagset = Tagset(map(Tag, model.tag_names))

    @classmethod
    def trained(cls, store: Store, progress: Progress = no_progress) -> Self:
        """Afresh, on all that is in the project."""
        project, settings = encode_project(store, part_of(progress, 0, 0.2)), store.settings()
        if (project.tags == NO_TAG).all():
            raise UserError(f"{store.path} has no confirmed tags yet, so there is no tagger.")
        model = project.train(project.tags, settings.seed, part_of(progress, 0.2, 1))
        return cls(model, settings.column)

    def complete(self, sentences: Sequence[Sequence[str]], known: Sequence[Tags]) -> list[Tags]:
        text = Text.from_sentences(sentences)
        best = self.model.decode(text, encode(chain.from_iterable(known), self._tagset)).tags
        predicted = (decode(best[text.span(s)], self._tagset) for s in range(len(text)))
        # A known tag that is newer than the model could not be fixed in decoding.
        return [overlaid(own, tags) for own, tags in zip(known, predicted, strict=True)]

    def tag(self, sentences: Sequence[Sentence]) -> Iterator[TaggedSentence]:
        """Any tags that the sentences have in the column are replaced."""
        words = [sentence.words for sentence in sentences]
        completed = self.complete(words, [(None,) * len(sentence) for sentence in words])
        for sentence, tags in zip(sentences, completed, strict=True):
            source = conllu.retagged(sentence.conllu, self.column, tags)
            status = Provenance.PREDICTED
            by_word = (status,) * len(tags)
            yield TaggedSentence(
                sentence.name, sentence.words, tags, source, status, by_word, sentence.remarks
            )


def save_model(store: Store, path: Path, progress: Progress = no_progress) -> str:
    """Train the project's tagger and write it to a file. Returns a sentence that says so."""
    model_files.check_destination(path)
    tagger = Autotagger.trained(store, part_of(progress, 0, 0.9))
    size = model_files.write(path, tagger.model, tagger.column)
    tags = counted(tagger.model.n_tags, f"{tagger.column} tag")
    return f"Saved a model of {tags} to {path} ({max(size / 1e6, 0.1):.1f} MB)."


def export(
    store: Store,
    path: Path,
    unconfirmed: Unconfirmed = Unconfirmed.KEEP,
    file_format: str | None = None,
    progress: Progress = no_progress,
    *,
    only: Only | None = None,
    per_file: bool = False,
    mark_status: bool = False,
) -> Export:
    """Write the corpus, training a tagger first if its predictions are wanted.

    With `per_file`, `path` is a folder. With `only`, nothing is left for `unconfirmed` to decide.
    """
    store.check_log()
    writer = writer_for(path, file_format or ("conllu" if per_file else None))
    account = Export(writer, store.settings().column, mark_status, len(open_disputes(store)), only)
    if unconfirmed is Unconfirmed.PREDICT and only is None:
        finish = exporting.predict(Autotagger.trained(store, part_of(progress, 0, 0.6)).complete)
        progress = part_of(progress, 0.6, 1)
    else:
        finish = exporting.keep if unconfirmed is Unconfirmed.KEEP else exporting.omit
    write = exporting.export_by_source if per_file else exporting.export_corpus
    write(store, path, account, finish, progress)
    return account
