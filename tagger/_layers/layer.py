"""What a layer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger._arrays import NO_TAG, Ids
from tagger._dictionary import TagDictionary

NONE: Final = "_"
"""The value of a word that has no features, lemma or gloss."""
MOST_LAYERS: Final = 8

Analysis = tuple[str | None, ...]
"""A word's value in each layer."""
Rows = NDArray[np.integer] | Sequence[Sequence[str | None]]


class LayerKind(StrEnum):
    """How a layer's values are built, and so how they are learnt."""

    TAG = "tag"
    FEATURES = "features"
    """Such as `Case=Acc|Number=Plur`, each part of which is learnt from all values that have it."""
    LEMMA = "lemma"
    """Learnt as an edit of the form, so a model can give one that it has never seen."""
    GLOSS = "gloss"
    """Only ever one that the form, or else its lemma, has had before."""

    @property
    def is_free_text(self) -> bool:
        return self in (LayerKind.LEMMA, LayerKind.GLOSS)


@dataclass(frozen=True)
class Layer:
    """One value for each word.

    Attributes:
        values: Its vocabulary. In an array a value is an index into this. `_` is a value like
            any other, which says that a word has none. Tags without names are all empty.
        dictionary: The likely values of some words. It favours them, and forbids no other.
    """

    name: str
    kind: LayerKind
    values: Sequence[str]
    dictionary: TagDictionary | None = None

    def __post_init__(self) -> None:
        if isinstance(self.values, str):
            raise TypeError("a layer's values are a sequence of strings, not a string")
        object.__setattr__(self, "kind", LayerKind(self.kind))
        object.__setattr__(self, "values", tuple(self.values))
        if self.dictionary and self.dictionary._n_tags > len(self.values):
            raise ValueError(f"a tag of the dictionary must be below {len(self.values)}")

    @cached_property
    def index(self) -> dict[str, int]:
        """Of each of the `values`."""
        return dict(zip(self.values, range(len(self.values)), strict=True))


def checked_layers(layers: Sequence[Layer]) -> tuple[Layer, ...]:
    if not 1 <= len(layers) <= MOST_LAYERS:
        raise ValueError(f"there must be from 1 to {MOST_LAYERS} layers")
    if len({layer.name for layer in layers}) < len(layers):
        raise ValueError("each layer must have a name of its own")
    if sum(layer.kind is LayerKind.LEMMA for layer in layers) > 1:
        raise ValueError("only one layer can hold lemmas")
    return tuple(layers)


def checked_rows(tags: ArrayLike, n_layers: int, n_words: int) -> Ids:
    """A copy with a row for each layer, in which anything negative is NO_TAG."""
    given = np.asarray(tags)
    if given.shape != (n_layers, n_words):
        raise ValueError(
            f"expected {n_layers} layers of {n_words} words each, got shape {given.shape}"
        )
    if n_words and (given.dtype.kind not in "iu" or given.max() >= 2**31):
        raise ValueError("tags must be integers, which index each layer's values")
    return np.maximum(given.astype(np.int64), NO_TAG).astype(np.int32, order="C")


def encoded_rows(layers: Sequence[Layer], rows: Rows | None, n_words: int) -> Ids:
    """What is not among a layer's values becomes NO_TAG."""
    if rows is None:
        return np.full((len(layers), n_words), NO_TAG, np.int32)
    if not isinstance(rows, np.ndarray):
        if len(rows) != len(layers) or any(len(row) != n_words for row in rows):
            raise ValueError(f"expected {len(layers)} layers of {n_words} words each")
        pairs = zip(layers, rows, strict=True)
        rows = np.array(
            [
                [NO_TAG if v is None else its.index.get(v, NO_TAG) for v in row]
                for its, row in pairs
            ],
            np.int32,
        )
    tags = checked_rows(rows, len(layers), n_words)
    tags[tags >= np.array([[len(layer.values)] for layer in layers])] = NO_TAG
    return tags
