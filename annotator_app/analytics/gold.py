"""Attaching a test file, and scoring a model on it."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotator_app.analytics.estimate import Estimate, Numbers, Z, ratio_of_sums
from annotator_app.corpus.reading import Document
from annotator_app.errors import UserError
from annotator_app.project.gold_file import GoldFile, replace_gold_file
from annotator_app.project.store import Store
from annotator_app.session.learning.encoded_project import EncodedProject, encode, encode_project
from annotator_app.wording import counted, listed
from tagger import NO_TAG, Model, Text


def attach(store: Store, document: Document) -> list[str]:
    """In place of any other. Returns warnings."""
    column = store.settings().column
    if not document.tag_counts[column]:
        other = document.tag_counts[column.other]
        hint = f" It has {column.other} tags, but this project annotates {column}." * bool(other)
        raise UserError(f"{document.name} has no {column} tags to test against.{hint}")
    sentences = [s for s in document.sentences if any(s.tags(column))]
    gold = GoldFile(
        document.name, [s.words for s in sentences], [s.tags(column) for s in sentences]
    )
    project, warnings = encode_project(store), list(document.notes)
    counts = document.tag_counts[column]
    foreign = Counter({tag: n for tag, n in counts.items() if tag not in project.tagset})
    if len(foreign) == len(counts):
        raise UserError(f"{document.name} has no tag in common with this project's tagset.")
    if foreign:
        names = listed([tag for tag, _ in foreign.most_common()])
        warnings.append(
            f"{document.name} has tags that the project lacks ({names}). "
            f"That makes errors of {counted(foreign.total(), 'word')}."
        )
    if n_shared := int(_occur_in(Text.from_sentences(gold.words), project.text).sum()):
        warnings.append(
            f"The pool also holds {n_shared:,} of its {counted(len(sentences), 'sentence')}. "
            "Each is left out of the score once it has been tagged there."
        )
    replace_gold_file(store, gold)
    return warnings


@dataclass(frozen=True, eq=False)
class GoldTest:
    """The sentences of a test file that no model of the project can have learnt."""

    name: str
    text: Text
    tags: NDArray[np.int32]
    is_scored: NDArray[np.bool_]
    n_left_out: int

    @classmethod
    def of(cls, gold: GoldFile, project: EncodedProject) -> Self:
        everything = Text.from_sentences(gold.words)
        learnt = project.text.select(project.text.sentences_with(project.tags != NO_TAG))
        kept = np.flatnonzero(~_occur_in(everything, learnt))
        names = list(chain.from_iterable(gold.tags[s] for s in kept.tolist()))
        is_scored = np.array([name is not None for name in names], np.bool_)
        text, tags = everything.select(kept), encode(names, project.tagset)
        return cls(gold.name, text, tags, is_scored, len(everything) - len(kept))

    def errors(self, model: Model) -> tuple[Numbers, Numbers]:
        """By sentence, the real ones and those that the model expects."""
        decoding, total = model.decode(self.text), self.text.sum_by_sentence
        wrong = self.is_scored & (decoding.tags != self.tags)
        return total(wrong), total(self.is_scored * (1 - decoding.confidence))

    def accuracy(self, errors: Numbers) -> Estimate:
        """Wilson's interval, for as many independent words as these clustered ones are worth."""
        words = self.text.sum_by_sentence(self.is_scored)
        rate, error = ratio_of_sums(errors, words)
        n = min(rate * (1 - rate) / error**2, words.sum()) if error else words.sum()
        centre = (n * rate + Z**2 / 2) / (n + Z**2)
        margin = Z * np.sqrt(n * rate * (1 - rate) + Z**2 / 4) / (n + Z**2)
        return Estimate(rate, float(centre - margin), float(centre + margin)).complement()


def _occur_in(sought: Text, pool: Text) -> NDArray[np.bool_]:
    """For each sentence of the one, whether the other has the same words."""
    type_of = {form: number for number, form in enumerate(pool.forms)}
    types = np.array([type_of.get(form, -1) for form in sought.forms], np.int32)[sought.types]
    suspects = np.isin(pool.sum_by_sentence(pool.types), sought.sum_by_sentence(types))
    held = {pool.types[pool.span(s)].tobytes() for s in np.flatnonzero(suspects).tolist()}
    return np.array([types[sought.span(s)].tobytes() in held for s in range(len(sought))], np.bool_)
