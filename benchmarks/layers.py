"""Accuracy, calibration and training time in four layers, beside UDPipe.

    python benchmarks/layers.py CORPORA

Both run from strings, in one process. *Whole* is UPOS, features and lemma together.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.layers import NONE, Layer
from annotator_app.corpus.reading import read_documents
from annotator_app.session.learning.encoded_project import tagger_layer
from annotator_app.session.learning.learning_job import compile_kernels
from annotator_app.simulation.gold import Gold
from tagger import TrainingOptions, train_layers

CORPORA = ["la_perseus", "wo_wtb", "ug_udt", "hbo_ptnk"]
FOUR = (Layer.UPOS, Layer.XPOS, Layer.FEATS, Layer.LEMMA)
WHOLE = [0, 2, 3]
UDPIPE_FIELDS = ("upostag", "xpostag", "feats", "lemma")
UDPIPE_OPTIONS = "models=2;iterations=10"


def read(path: Path) -> Gold:
    return Gold.of_document(read_documents([path])[0], FOUR)


def accuracies(test: Gold, values: Sequence[Sequence[str | None]]) -> NDArray[np.float64]:
    right, is_given = test.matches(values), test.is_given
    whole = right[WHOLE].all(axis=0).sum() / is_given[WHOLE].all(axis=0).sum()
    return 100 * np.r_[right.sum(axis=1) / is_given.sum(axis=1), whole]


def ours(training: Gold, test: Gold, seed: int) -> NDArray[np.float64]:
    """Five accuracies, seconds by the clock and of CPU, and expected errors over real ones."""
    training = training.select(range(len(training)))  # Without what an earlier run has cached.
    started = np.array([time.perf_counter(), time.process_time()])
    layers, tags = training.known_of(range(len(training)))
    with ThreadPoolExecutor() as threads:
        model = train_layers(
            training.text, tags, layers, TrainingOptions(seed=seed), executor=threads
        )
    seconds = np.array([time.perf_counter(), time.process_time()]) - started
    decoding = model.decode(test.text)
    expected = (test.is_given * (1 - decoding.confidence)).sum(axis=1)
    errors = (test.is_given & ~test.matches(decoding.values)).sum(axis=1)
    return np.r_[accuracies(test, decoding.values), seconds, expected / errors]


def udpipe(training: Gold, test: Gold) -> NDArray[np.float64]:
    from ufal import udpipe

    def sentence_of(words: Sequence[str], layers: Sequence[Sequence[str | None]]) -> object:
        sentence = udpipe.Sentence()
        for word, *values in zip(words, *layers, strict=True):
            added = sentence.addWord(word)
            for field, value in zip(UDPIPE_FIELDS, values, strict=False):
                setattr(added, field, "" if (value, field) == (NONE, "feats") else value or "")
        return sentence

    started, sentences = np.array([time.perf_counter(), time.process_time()]), udpipe.Sentences()
    for n, words in enumerate(training.words):
        sentences.append(sentence_of(words, list(training.sentence(n).values())))
    saved = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), "none", UDPIPE_OPTIONS, "none"
    )
    seconds = np.array([time.perf_counter(), time.process_time()]) - started
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model")).write_bytes(saved)
        model = udpipe.Model.load(str(path))
    rows = []
    for words in test.words:
        model.tag(sentence := sentence_of(words, []), "")
        rows += [[getattr(w, f) or NONE for f in UDPIPE_FIELDS] for w in list(sentence.words)[1:]]
    return np.r_[accuracies(test, list(zip(*rows, strict=True))), seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", nargs="+", default=CORPORA)
    parser.add_argument("--part", default="test", help="what accuracy is measured on")
    parser.add_argument("--alone", action="store_true", help="leave UDPipe out")
    arguments = parser.parse_args()
    compile_kernels([tagger_layer(layer, ()) for layer in FOUR])
    print("| Corpus | Tagger | UPOS | XPOS | Features | Lemma | Whole | Training, CPU |")
    for name in arguments.corpus:
        training, test = (
            read(arguments.corpora / name / f"{part}.conllu") for part in ("train", arguments.part)
        )
        rows = {"Ours": np.mean([ours(training, test, seed) for seed in range(5)], axis=0)}
        if not arguments.alone:
            rows["UDPipe"] = udpipe(training, test)
        for tagger, row in rows.items():
            cells = [f"{accuracy:.2f}" for accuracy in row[:5]]
            for n, ratio in enumerate(row[7:]):
                cells[n] += f" ({ratio:.2f})"
            times = f"{row[5]:.1f} s, {row[6]:.1f} s"
            print(f"| `{name}` | {tagger} | {' | '.join(cells)} | {times} |", flush=True)


if __name__ == "__main__":
    main()
