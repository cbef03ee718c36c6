"""Reading the tagged data that experiments need."""

from pathlib import Path

from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.reading import read_documents, require_tags
from annotator_app.corpus.sentence import Column
from annotator_app.corpus.tagset import fault_of_new_tag
from annotator_app.corpus.writing import is_project
from annotator_app.errors import UserError
from annotator_app.project.records import Status
from annotator_app.project.store import Store
from annotator_app.simulation.gold import Gold
from annotator_app.wording import counted


def read_gold(path: Path, column: Column) -> Gold:
    """A corpus file's sentences, or a project's confirmed ones."""
    with progress_bar("Reading") as progress:
        if not is_project(path):
            (document,) = read_documents([path], progress=progress)
            require_tags(document, column)
            return Gold.of_document(document, column)
        with Store.open(path) as store:
            sentences = (sentence for batch in store.batches(progress) for sentence in batch)
            confirmed = (s for s in sentences if s.status is Status.CONFIRMED)
            if gold := Gold.of((s.name, s.words, s.tags) for s in confirmed):
                return gold
    raise UserError(f"{path} has no confirmed sentences.")


def read_pool(path: Path, column: Column) -> Gold:
    """The sentences that a simulated annotator can finish."""
    everything = read_gold(path, column)
    if not (pool := everything.fully_tagged()):
        raise UserError(f"No sentence of {path} has a tag on every word.")
    if n_partial := len(everything) - len(pool):
        warn([f"Left out {counted(n_partial, 'sentence')} of {path} with untagged words."])
    for tag in pool.tagset:
        if fault := fault_of_new_tag(tag, ()):
            raise UserError(f"Cannot annotate {path}: {fault}.")
    return pool
