"""Training and tagging beside NLTK's perceptron and CRFsuite, all from strings to tags."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycrfsuite
from corpora import COLUMNS, read
from nltk.tag.perceptron import PerceptronTagger

from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.session.learning.encoded_project import decode, encode
from annotator_app.session.learning.learning_job import compile_kernels
from tagger import Text, train

Sentences = Sequence[Sequence[str]]
Tagger = Callable[[Sentences], Sequence[str]]
"""It gives the tags of all words, sentence after sentence."""

PATIENCE_SECONDS = 3
"""What takes less is timed three times, and the median counts."""
MOST_TAGS_FOR_LBFGS = 100
"""Its time grows with their square."""


def ours(threads: ThreadPoolExecutor, words: Sentences, tags: Sentences) -> Tagger:
    tagset = Tagset.of(set(chain.from_iterable(tags)) - {None})
    known, names = encode(chain.from_iterable(tags), tagset), tagset.names
    model = train(Text.from_sentences(words), known, len(names), tag_names=names, executor=threads)
    return lambda new: decode(model.decode(Text.from_sentences(new), executor=threads).tags, tagset)


def nltk(words: Sentences, tags: Sentences) -> Tagger:
    tagger = PerceptronTagger(load=False)
    pairs = zip(words, tags, strict=True)
    tagger.train([list(zip(w, (tag or "_" for tag in t), strict=True)) for w, t in pairs])
    return lambda new: [tag for sentence in new for _, tag in tagger.tag(list(sentence))]


def crfsuite(
    algorithm: str, settings: dict[str, float], words: Sentences, tags: Sentences
) -> Tagger:
    trainer, tagger = pycrfsuite.Trainer(algorithm, settings, verbose=False), pycrfsuite.Tagger()
    for sentence, its_tags in zip(words, tags, strict=True):
        trainer.append(features(sentence), [tag or "_" for tag in its_tags])
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "model")))
        tagger.open(path)
    return lambda new: [tag for sentence in new for tag in tagger.tag(features(sentence))]


def features(sentence: Sequence[str]) -> list[list[str]]:
    """23 templates, all of them among ours."""
    lower = ["<", "<", *(word.lower() for word in sentence), ">", ">"]
    windows = zip(sentence, lower, lower[1:], lower[2:], lower[3:], lower[4:], strict=False)
    return [
        [
            *("bias", f"form={form}", f"0={w}", f"-2={a}", f"-1={b}", f"1={c}", f"2={d}"),
            *(f"p1={w[:1]}", f"p2={w[:2]}", f"p3={w[:3]}", f"p4={w[:4]}"),
            *(f"s1={w[-1:]}", f"s2={w[-2:]}", f"s3={w[-3:]}", f"s4={w[-4:]}", f"s5={w[-5:]}"),
            *(f"-1s={b[-2:]}", f"1s={c[-2:]}", f"-1,0={b} {w}", f"0,1={w} {c}"),
            *(f"capital={form[0].isupper()}", f"letters={w.isalpha()}", f"dash={'-' in w}"),
        ]
        for form, a, b, w, c, d in windows
    ]


class Peer(NamedTuple):
    fit: Callable[[Sentences, Sentences], Tagger]
    training_target: int
    tagging_target: int


PEERS = {
    "NLTK": Peer(nltk, 20, 25),
    "CRFsuite L-BFGS": Peer(partial(crfsuite, "lbfgs", {"c2": 0.1, "max_iterations": 100}), 20, 10),
    "CRFsuite AP": Peer(partial(crfsuite, "ap", {"max_iterations": 10}), 5, 10),
}


def timed(work: Callable[[], object]) -> tuple[float, object]:
    seconds: list[float] = []
    while len(seconds) < 3 and max(seconds, default=0) < PATIENCE_SECONDS:
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return float(np.median(seconds)), result


def compare(corpora: Path, name: str) -> None:
    """Tagging is timed on the test file, and on the training file as a large pool."""
    training, test = (read(corpora, name, part).sentences for part in ("train", "test"))
    words, tags = [s.words for s in training], [s.tags(COLUMNS[name]) for s in training]
    gold = [tag for sentence in test for tag in sentence.tags(COLUMNS[name])]

    def measure(fit: Callable[[Sentences, Sentences], Tagger]) -> tuple[np.ndarray, str]:
        training_seconds, tagger = timed(partial(fit, words, tags))
        test_seconds, predicted = timed(partial(tagger, [sentence.words for sentence in test]))
        seconds = np.array([training_seconds, test_seconds, timed(partial(tagger, words))[0]])
        accuracy = np.mean([a == b for a, b in zip(gold, predicted, strict=True) if a])
        return seconds, f"{accuracy:8.2%}" + "".join(f"{s:10.3f}" for s in seconds)

    compile_kernels()
    print(f"\n{name:18}{'right':>8}{'train, s':>10}{'test, s':>10}{'pool, s':>10}   ours is faster")
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        our_seconds, cells = measure(partial(ours, threads))
    print(f"{'ours':18}{cells}", flush=True)
    for peer_name, (fit, *targets) in PEERS.items():
        if "BFGS" in peer_name and len(set(chain.from_iterable(tags))) > MOST_TAGS_FOR_LBFGS:
            continue
        seconds, cells = measure(fit)
        verdicts = (
            f"{ratio:6.1f}×" + (f" MISSES {target}" if ratio < target else "")
            for ratio, target in zip(seconds / our_seconds, [*targets, targets[1]], strict=True)
        )
        print(f"{peer_name:18}{cells}", *verdicts, flush=True)
