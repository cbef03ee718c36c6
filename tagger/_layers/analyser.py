"""The models of all layers, and how they work together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids, Weights
from tagger._dictionary import NO_DICTIONARY
from tagger._layers.beam import Beam, new_beam
from tagger._layers.choice_features import N_CLUES, Reading
from tagger._layers.choices import Chooser, add_choices
from tagger._layers.glosses import Glossary, add_glosses, glossary_of
from tagger._layers.layer import Layer, LayerKind
from tagger._layers.lemma_candidates import (
    Candidates,
    Marks,
    candidates_of,
    plain_forms,
    relatives_of,
    remember,
)
from tagger._layers.lemmas import Ranker, add_lemmas
from tagger._layers.lexicon import BARE, Forms, Lexicon, describe_forms, distinct_forms
from tagger._model import Model
from tagger._text import Text
from tagger._vocabulary import Vocabulary

_NO_OPINIONS: Final = np.empty((0, 0), np.float32)
_OPINION_WEIGHT = 1.0
"""Of the sequence model's scores, beside those of its layer's chooser."""


class Lemmatiser(NamedTuple):
    ranker: Ranker
    marks: Marks


class Study(NamedTuple):
    """What the forms of a text say by themselves."""

    strings: Sequence[str]
    form_of: Ids
    forms: Forms
    lemmas: Candidates | None
    clues: np.ndarray
    relatives: Ids


@dataclass(frozen=True, eq=False)
class Analyser:
    """A layer of which nothing is known yet has no model.

    Attributes:
        sequence: A model of the first chooser's layer alone, if that is one of tags. Its best
            path tells every layer what stands on both sides of a word.
        choosers: In the order in which they decode.
    """

    layers: tuple[Layer, ...]
    lexicon: Lexicon
    vocabulary: Vocabulary
    sequence: Model | None
    choosers: Sequence[Chooser]
    lemmatiser: Lemmatiser | None
    glossaries: Sequence[Glossary]

    def analyse(self, text: Text, known: Ids, width: int, prune: float) -> Beam:
        """A word that is known in every layer is analysed afresh, beside its known neighbours."""
        fixed = np.where((known != NO_TAG).all(axis=0), NO_TAG, known)
        beam = new_beam(text.n_words, width, len(self.layers), prune)
        if not text.n_words:
            return beam
        study = study_forms(text, self.layers, self.lemmatiser)
        around, opinions = known.copy(), _NO_OPINIONS
        if self.sequence:
            lead = self.choosers[0].scheme.place
            allowed = np.where(known[lead] < self.sequence.n_tags, known[lead], NO_TAG)
            around[lead] = path = self.sequence.decode(text, allowed).tags
            opinions = np.log(self.sequence.distributions(text, path))
            opinions *= _OPINION_WEIGHT / self.sequence._parameters.sharpness
        for chooser in self.choosers:
            place = chooser.scheme.place
            reading = read(text, self.vocabulary, self.layers[place], study, around)
            add_choices(chooser, reading, opinions, fixed[place], beam)
            opinions = _NO_OPINIONS
        if self.lemmatiser and study.lemmas:
            ranker = self.lemmatiser.ranker
            add_lemmas(ranker, study.lemmas, study.form_of, fixed[ranker.place], beam)
        for glossary in self.glossaries:
            listed = _listed(self.layers[glossary.place], study.strings)
            add_glosses(glossary, study.forms.keys, listed, study.form_of, fixed[glossary.place], beam)
        np.copyto(beam.analyses, fixed.T[:, None], where=fixed.T[:, None] != NO_TAG)
        return beam


def lemmatiser_of(
    lexicon: Lexicon, layers: Sequence[Layer], order: Ids, weights: Floats
) -> Lemmatiser | None:
    """`order` has the places of the choosers' layers."""
    for place, layer in enumerate(layers):
        if layer.kind is LayerKind.LEMMA and (lexicon.analyses[:, place] != NO_TAG).any():
            memory, marks = remember(lexicon, layer, place, order)
            return Lemmatiser(Ranker(memory, weights, place, order), marks)
    return None


def glossaries_of(
    lexicon: Lexicon, layers: Sequence[Layer], order: Ids, lemmatiser: Lemmatiser | None
) -> list[Glossary]:
    lemma = np.array([lemmatiser.ranker.place] if lemmatiser else [], np.int32)
    none, sense = lemmatiser.ranker.memory.none if lemmatiser else NO_TAG, np.r_[order[:1], lemma]
    glossed = [place for place, layer in enumerate(layers) if layer.kind is LayerKind.GLOSS]
    return [glossary_of(lexicon, place, lemma, sense, none) for place in glossed]


def study_forms(text: Text, layers: Sequence[Layer], lemmatiser: Lemmatiser | None) -> Study:
    strings, form_of = distinct_forms(text, text.types)
    forms, lemmas = describe_forms(strings), None
    clues = np.zeros((len(strings), N_CLUES), np.uint64)
    clues[:, :3] = forms.keys[:, BARE : BARE + 3]
    relatives = np.full((len(strings), len(layers)), NO_TAG, np.int32)
    if lemmatiser:
        memory, plain = lemmatiser.ranker.memory, plain_forms(forms, lemmatiser.marks)
        lemmas = candidates_of(memory, plain, _listed(layers[lemmatiser.ranker.place], strings))
        relatives, clues[:, 3:] = relatives_of(memory, plain, lemmas)
    return Study(strings, form_of, forms, lemmas, clues, relatives)


def read(text: Text, vocabulary: Vocabulary, layer: Layer, study: Study, around: Ids) -> Reading:
    words = text._for_kernels(vocabulary, layer.dictionary or NO_DICTIONARY)
    return Reading(words, study.form_of, study.clues, study.relatives, around)


def _listed(layer: Layer, forms: Sequence[str]) -> Weights:
    return (layer.dictionary or NO_DICTIONARY)._head_starts(forms)
