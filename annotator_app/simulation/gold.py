"""Sentences with the tags that people gave them."""

import hashlib
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator_app.corpus.layers import Layer
from annotator_app.corpus.reading import Document
from annotator_app.corpus.sentence import Sentence, Tags
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.session.learning.encoded_project import encode
from tagger import NO_TAG, Model, Text


@dataclass(frozen=True, eq=False)
class Gold:
    """Each field has an entry for each sentence. It is small to send to another process."""

    names: Sequence[str]
    words: Sequence[tuple[str, ...]]
    tags: Sequence[Tags]

    @classmethod
    def of(cls, sentences: Iterable[tuple[str, Sequence[str], Tags]]) -> Self:
        names, words, tags = [], [], []
        for name, its_words, its_tags in sentences:
            names.append(name)
            words.append(tuple(map(sys.intern, its_words)))
            tags.append(tuple(tag and sys.intern(tag) for tag in its_tags))
        return cls(names, words, tags)

    @classmethod
    def of_document(cls, document: Document, column: Layer) -> Self:
        return cls.of((s.name, s.words, s.tags(column)) for s in document.sentences)

    def __len__(self) -> int:
        return len(self.names)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.names, self.words, self.tags)  # Without what is cached.

    def select(self, sentences: Iterable[int]) -> Self:
        return self.of((self.names[s], self.words[s], self.tags[s]) for s in sentences)

    def fully_tagged(self) -> Self:
        return self.select(s for s, tags in enumerate(self.tags) if None not in tags)

    def untagged(self) -> Document:
        """All of it that a project may see."""
        sentences = [
            Sentence(name, words, (None,) * len(words), (None,) * len(words), conllu="")
            for name, words in zip(self.names, self.words, strict=True)
        ]
        return Document("pool", "conllu", "", sentences)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.names, self.words, self.tags]).encode()).hexdigest()

    @cached_property
    def text(self) -> Text:
        return Text.from_sentences(self.words)

    @cached_property
    def tagset(self) -> Tagset:
        return Tagset.of({tag for tags in self.tags for tag in tags if tag})

    def encoded(self, tagset: Tagset) -> NDArray[np.int32]:
        """Each word's tag as an index into `tagset`, or NO_TAG if it has none there."""
        translation = encode([*self.tagset, None], tagset)  # NO_TAG picks the last.
        return translation[self._codes]

    def accuracy_of(self, model: Model, tagset: Tagset) -> float:
        """Over the words that have a gold tag. One that the model does not know is an error."""
        right = model.decode(self.text).tags == self.encoded(tagset)
        return float(right[self._codes != NO_TAG].mean())

    @cached_property
    def _codes(self) -> NDArray[np.int32]:
        return encode(chain.from_iterable(self.tags), self.tagset)
