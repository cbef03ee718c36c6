"""A tagging problem that is small enough to solve by listing every path."""

import itertools

import numpy as np

from tagger import Text


def random_corpus(seed, n_sentences=30, n_tags=3, longest=6):
    """Tags that depend, noisily, on the word and on both previous tags."""
    random = np.random.default_rng(seed)
    sentences, tags = [], []
    for _ in range(n_sentences):
        words, history = random.integers(6, size=random.integers(1, longest + 1)), [0, 0]
        for word in words:
            history.append(
                (word + history[-1] + 2 * history[-2] + (random.random() < 0.3)) % n_tags
            )
        sentences.append([f"w{word}" for word in words])
        tags += history[2:]
    return Text.from_sentences(sentences), np.array(tags)


def enumerate_paths(model, sentence):
    paths = np.array(list(itertools.product(range(model.n_tags), repeat=sentence.n_words)))
    copies = sentence.select([0] * len(paths))
    chances = model.probabilities(copies, paths.ravel(), paths.ravel())
    return paths, chances.reshape(paths.shape).astype(float).prod(axis=1)
