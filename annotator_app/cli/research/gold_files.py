"""Reading the tagged data that experiments need."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.import_warnings import require_tags
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import read_document
from annotator_app.corpus.tags.tagset import fault_of_new_tag
from annotator_app.errors import UserError
from annotator_app.files.atomic_write import is_project
from annotator_app.project.records import Status
from annotator_app.project.store import Store
from annotator_app.simulation.gold import Gold
from annotator_app.wording import counted
from tagger import NO_TAG


def read_pool_and_test(train: Path, test: Path, column: Layer) -> tuple[Gold, Gold]:
    pool, held_out = read_pool(train, column), _read(test, column)
    n_shared = np.count_nonzero(held_out.encoded(pool.tagset) != NO_TAG)
    if not n_shared:
        raise UserError(f"{train} and {test} have no tag in common. Is --column {column} right?")
    if 2 * n_shared < np.count_nonzero(held_out.encoded(held_out.tagset) != NO_TAG):
        warn([f"Most tags in {test} are not in {train}. Is --column {column} right?"])
    return pool, held_out


def column_for(paths: Sequence[Path], column: Layer | None) -> Layer:
    """The one that was asked for, else that of a project among the files, else upos."""
    if column or not (project := next(filter(is_project, paths), None)):
        return column or Layer.UPOS
    with Store.open(project) as store:
        return store.settings().column


def _read(path: Path, column: Layer) -> Gold:
    """A corpus file's sentences, or a project's confirmed ones."""
    with progress_bar("Reading") as progress:
        if not is_project(path):
            document = read_document(path, column, progress)
            warn(document.notes)
            require_tags(document, column)
            return Gold.of_document(document, column)
        with Store.open(path) as store:
            sentences = (sentence for batch in store.batches(progress) for sentence in batch)
            confirmed = (s for s in sentences if s.status is Status.CONFIRMED)
            if gold := Gold.of((s.name, s.words, s.tags) for s in confirmed):
                return gold
    raise UserError(f"{path} has no confirmed sentences.")


def read_pool(path: Path, column: Layer) -> Gold:
    """The sentences that a simulated annotator can finish."""
    everything = _read(path, column)
    if not (pool := everything.fully_tagged()):
        raise UserError(f"No sentence of {path} has a tag on every word.")
    if n_partial := len(everything) - len(pool):
        warn([f"Left out {counted(n_partial, 'sentence')} of {path} with untagged words."])
    for tag in pool.tagset:
        if fault := fault_of_new_tag(tag, ()):
            raise UserError(f"Cannot annotate {path}: {fault}.")
    return pool
