"""The size of saved models, and whether they tag as their projects do.

python benchmarks/model_files.py CORPORA
"""

import argparse
import tempfile
import time
from pathlib import Path

import corpora
import numpy as np

from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.project.importing import ExistingTags, Import, create_project
from annotator_app.project.store import Store
from annotator_app.session.learning import model_files
from annotator_app.session.learning.autotagging import Autotagger
from tagger import Text


def measure(folder: Path, name: str, scratch: Path) -> str:
    column, project, saved = corpora.COLUMNS[name], scratch / f"{name}.roi", scratch / name
    train, test = (corpora.read(folder, name, part) for part in ("train", "test"))
    tagset = Tagset.of({*train.tag_counts[column], *test.tag_counts[column]})
    create_project(project, Import([train], (column,), ExistingTags.CONFIRMED), {column: tagset})
    with Store.open(project) as store:
        model, n_words = Autotagger.trained(store).model, store.counts().tokens
    size = model_files.write(saved, model, [column])
    start = time.perf_counter()
    loaded, _ = model_files.read(saved)
    seconds = time.perf_counter() - start
    text = Text.from_sentences(sentence.words for sentence in test.sentences)
    before, after = (vars(m.plain.decode(text)).values() for m in (model, loaded))
    if not all(map(np.array_equal, before, after)):
        raise SystemExit(f"The saved model of {name} tags differently.")
    return f"| `{name}` | {n_words:,} | {len(tagset)} | {size / 1e6:.1f} MB | {seconds:.2f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", nargs="+", choices=corpora.COLUMNS, default=corpora.MAIN)
    arguments = parser.parse_args()
    print("| Corpus | Tagged words | Tags | File | Loading |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.corpus:
            print(measure(arguments.corpora, name, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
