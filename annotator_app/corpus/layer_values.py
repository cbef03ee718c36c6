"""What a file's sentences have in each layer.

CoNLL-U and most tables write the same for a word that has no features as for one that nobody has
given any. Which is meant shows only in the words and sentences around it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Final

from annotator_app.corpus.feats import split_tag
from annotator_app.corpus.formats.conllu import is_marked_as_partial
from annotator_app.corpus.formats.conllu_layers import with_layers, written_layers
from annotator_app.corpus.formats.sentence_builder import ExactSentence
from annotator_app.corpus.layers import NONE, Layer
from annotator_app.corpus.sentence import Sentence, Tags, overlaid

_MOST_BLANK: Final = {Layer.FEATS: 1, Layer.LEMMA: 1 / 3, Layer.GLOSS: 1 / 2}
"""Of a sentence's words. With more, its annotation was broken off."""
_TOO_UNLIKELY: Final = 1e-4
"""For a sentence to have been annotated and yet to have no features at all."""


def other_layers(sentences: Sequence[Sentence]) -> dict[Layer, list[Tags]]:
    """Each sentence's values in each of the layers that `Sentence` has only in its CoNLL-U."""
    written: dict[Layer, list[Tags]] = {layer: [] for layer in Layer if not layer.has_tagset}
    blanks: dict[Tags, Tags] = {}  # So a layer that the file lacks takes next to no memory.
    for sentence in sentences:
        for layer, found in written_layers(sentence.conllu, written).items():
            values = found or (None,) * len(sentence.words)  # It has no source.
            written[layer].append(values if any(values) else blanks.setdefault(values, values))
    return {layer: _as_meant(sentences, layer, values) for layer, values in written.items()}


def _as_meant(sentences: Sequence[Sentence], layer: Layer, written: Sequence[Tags]) -> list[Tags]:
    is_done = [
        any(values) and values.count(None) <= _MOST_BLANK[layer] * len(values) for values in written
    ]
    if layer is Layer.FEATS and any(is_done):
        is_done = _could_have_features(sentences, written)
    return [
        sentence.exact[layer]
        if isinstance(sentence, ExactSentence) and layer in sentence.exact
        else _with_nones(values, sentence)
        if done and not is_marked_as_partial(sentence.conllu)
        else values
        for sentence, values, done in zip(sentences, written, is_done, strict=True)
    ]


def _with_nones(values: Tags, sentence: Sentence) -> Tags:
    """In a sentence that is partly tagged, the other words have not been reached."""
    if None not in values:
        return values
    tags = overlaid(sentence.upos, sentence.xpos)
    has_tags = any(tags)
    return overlaid(values, tuple([NONE if tag or not has_tags else None for tag in tags]))


def _could_have_features(sentences: Sequence[Sentence], written: Sequence[Tags]) -> list[bool]:
    """For each sentence. "Yes!" has none by right, but one full of nouns and verbs does not."""
    tagged = [overlaid(sentence.upos, sentence.xpos) for sentence in sentences]
    n_words, n_bare = Counter[str | None](), Counter[str | None]()
    for tags, values in zip(tagged, written, strict=True):
        if any(values):
            n_words.update(tags)
            n_bare.update(tag for tag, value in zip(tags, values, strict=True) if not value)
    return [
        any(values)
        or (any(tags) and prod((n_bare[t] + 1) / (n_words[t] + 1) for t in tags) > _TOO_UNLIKELY)
        for tags, values in zip(tagged, written, strict=True)
    ]


def with_features_apart(sentence: Sentence, layers: Sequence[Layer]) -> Sentence:
    """With tags such as `NOUN|Case=Nom` split, in those layers of tags."""
    tags = {Layer.UPOS: sentence.upos, Layer.XPOS: sentence.xpos}
    feats: Tags = (None,) * len(sentence.words)
    for layer in layers:
        pairs = [split_tag(tag) if tag else (None, None) for tag in tags[layer]]
        tags[layer] = tuple(tag for tag, _ in pairs)
        feats = overlaid(feats, tuple(its_feats for _, its_feats in pairs))
    changes = {layer: tags[layer] for layer in layers} | {Layer.FEATS: feats}
    source = with_layers(sentence.conllu, changes)
    return replace(sentence, upos=tags[Layer.UPOS], xpos=tags[Layer.XPOS], conllu=source)
