"""Drawing paths from the model, word by word."""

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids
from tagger._compiler import kernel, step
from tagger._features import Words, tag_before
from tagger._scoring import Parameters, new_scratch, score_context, score_history


@step
def _draw(distribution: Floats, likeliest: int, uniform: np.float32) -> int:
    """Invert the cumulative distribution. Most draws end at the likeliest tag, so it is first."""
    remaining = uniform - distribution[likeliest]
    if remaining >= 0:
        for tag in range(len(distribution)):
            remaining -= distribution[tag] * (tag != likeliest)
            if remaining < 0:
                return tag
    return likeliest


@step
def _likeliest(distribution: Floats) -> int:
    best = 0
    for tag in range(len(distribution)):
        if distribution[tag] > distribution[best]:
            best = tag
    return best


@kernel
def sample_paths(
    model: Parameters,
    words: Words,
    fixed: Ids,
    uniforms: Floats,
    tags: Ids,
    confidence: Floats,
) -> None:
    """Fill `tags`, which is all NO_TAG, and `confidence`. They have the shape (paths, words).

    Paths that have the same two last tags share one scoring of the word.
    """
    scratch = new_scratch(model, words)
    distribution = scratch.distribution[: model.labels.n_tags]
    second_last, last = np.empty(len(tags), np.int32), np.empty(len(tags), np.int32)
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        for word in range(start, stop):
            score_context(model, words, sentence, word, scratch)
            for path in range(len(tags)):
                second_last[path] = tag_before(tags[path], start, word, 2)
                last[path] = tag_before(tags[path], start, word, 1)
            for leader in range(len(tags)):
                if tags[leader, word] != NO_TAG:
                    continue
                score_history(model, words, second_last[leader], last[leader], scratch)
                likeliest = _likeliest(distribution)
                for path in range(leader, len(tags)):
                    if second_last[path] == second_last[leader] and last[path] == last[leader]:
                        tag = fixed[word]
                        if tag == NO_TAG:
                            tag = _draw(distribution, likeliest, uniforms[path, word])
                        tags[path, word], confidence[path, word] = tag, distribution[tag]
