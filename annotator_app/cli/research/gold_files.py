"""Reading the tagged data that experiments need."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.import_warnings import require_tags
from annotator_app.corpus.layers import Layer, column_for, fault_of_value
from annotator_app.corpus.reading import read_document, split_combined
from annotator_app.corpus.tags.tagset import fault_of_new_tag
from annotator_app.errors import UserError
from annotator_app.files.atomic_write import is_project
from annotator_app.project.records import Status
from annotator_app.project.store import Store
from annotator_app.simulation.gold import Gold
from annotator_app.wording import counted, listed
from tagger import NO_TAG


def read_pool_and_test(train: Path, test: Path, layers: Sequence[Layer]) -> tuple[Gold, Gold]:
    pool, held_out = read_pool(train, layers), _read(test, layers)
    if not held_out.is_given.all(axis=0).any():
        raise UserError(f"No word of {test} is annotated in every layer.")
    for layer, is_given in zip(layers, held_out.is_given, strict=True):
        n_shared = np.count_nonzero(held_out.encoded(pool.tagsets[layer], layer) != NO_TAG)
        if layer.has_tagset and not n_shared:
            raise UserError(f"{train} and {test} have no tag in common. Is --column {layer} right?")
        if layer.has_tagset and 2 * n_shared < np.count_nonzero(is_given):
            warn([f"Most tags in {test} are not in {train}. Is --column {layer} right?"])
    return pool, held_out


def layers_for(paths: Sequence[Path], layers: Sequence[Layer]) -> Sequence[Layer]:
    """Those that were asked for, else those of a project among the files, else upos."""
    if layers or not (project := next(filter(is_project, paths), None)):
        return layers or (Layer.UPOS,)
    with Store.open(project) as store:
        return store.layers()


def _read(path: Path, layers: Sequence[Layer]) -> Gold:
    """A corpus file's sentences, or a project's confirmed ones."""
    with progress_bar("Reading") as progress:
        if not is_project(path):
            (document,) = split_combined(
                [read_document(path, column_for(layers), progress)], layers
            )
            warn(document.notes)
            for layer in layers:
                require_tags(document, layer)
            return Gold.of_document(document, layers)
        with Store.open(path) as store:
            own = store.layers()
            # With one layer, the column only says where the other file has its tags.
            wanted = own if len(own) == len(layers) == 1 else layers
            if lacking := [layer for layer in wanted if layer not in own]:
                raise UserError(f"{path} is not annotated in {listed(lacking)}.")
            sentences = (sentence for batch in store.batches(progress) for sentence in batch)
            confirmed = (s for s in sentences if s.status is Status.CONFIRMED)
            rows = ((s.name, s.words, *(s.layers[layer] for layer in wanted)) for s in confirmed)
            if gold := Gold.of(rows, layers):
                return gold
    raise UserError(f"{path} has no confirmed sentences.")


def read_pool(path: Path, layers: Sequence[Layer]) -> Gold:
    """The sentences that a simulated annotator can finish."""
    everything = _read(path, layers)
    if not (pool := everything.fully_tagged()):
        raise UserError(f"No sentence of {path} has a tag on every word.")
    if n_partial := len(everything) - len(pool):
        warn([f"Left out {counted(n_partial, 'sentence')} of {path} with untagged words."])
    for layer, tagset in pool.tagsets.items():
        for tag in tagset:
            if (
                fault := fault_of_new_tag(tag, ())
                if layer.has_tagset
                else fault_of_value(layer, tag)
            ):
                raise UserError(f"Cannot annotate {path}: {fault}.")
    return pool
