"""The analyses that one sentence is shown with, in every layer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Final

import numpy as np

from selection._arrays import Mask, Scores
from selection._learner import Snapshot
from selection._pretagging import SURE, UNVETTED, pretag
from selection._stand_ins import Analysis, StandIns
from tagger import NO_TAG, Layer, LayeredModel, LayerKind, Text

_Rows = Sequence[Sequence[str | None]]
_Offers = list[tuple[Analysis, float]]

_LOOKED_UP: Final = 0.6
"""The confidence in a value that comes from what is listed, and not from a model."""
_BESIDE_A_NEW_VALUE: Final = 0.5
_MOST_LISTED: Final = 2 / 3
"""Their share of the alternatives, where the model has others."""


@dataclass(frozen=True, eq=False)
class LayeredPretagging:
    """As `Pretagging`, with a row for each layer, and strings or None in place of tags.

    Attributes:
        alternatives: For each word, whole analyses with their chances.
    """

    values: list[list[str | None]]
    confidence: Scores
    doubtful: Mask
    alternatives: list[_Offers]


def pretag_layers(
    snapshot: Snapshot,
    sentence: int,
    model: LayeredModel | None,
    *,
    known: _Rows | None = None,
    suggestions: _Rows | None = None,
    listed: Sequence[Sequence[Analysis]] | None = None,
    n_alternatives: int = 9,
) -> LayeredPretagging:
    """Analyse one sentence at once: by suggestions, known values, the model, or what is listed.

    Args:
        snapshot: It must have `layers`.
        model: It may be older than the snapshot.
        known, suggestions: In place of the snapshot's and the pool's.
        listed: For each word, analyses to be among its alternatives, such as those that its form
            has had. They may lack some layers.
    """
    if not (layers := snapshot.layers):
        raise ValueError("the snapshot has no layers")
    pool, span = snapshot.pool, snapshot.pool.text.span(sentence)
    if known is None:
        known = _strings(layers, snapshot.changes.get(sentence, pool.layer_tags[:, span]))
    if suggestions is None:
        suggestions = _strings(layers, pool.layer_suggestions[:, span])
    listed = listed or [()] * (span.stop - span.start)
    if len(layers) == 1 and layers[0].kind is LayerKind.TAG:
        return _of_tags(snapshot, sentence, model, known[0], suggestions[0], listed, n_alternatives)
    text, model = pool.text.select([sentence]), model and model.renamed(layers)
    return _of_layers(text, model, known, suggestions, listed, n_alternatives)


def _strings(layers: Sequence[Layer], tags: np.ndarray) -> list[list[str | None]]:
    rows = zip(layers, np.atleast_2d(tags).tolist(), strict=True)
    return [[None if tag == NO_TAG else layer.values[tag] for tag in row] for layer, row in rows]


def _of_tags(
    snapshot: Snapshot,
    sentence: int,
    model: LayeredModel | None,
    known: Sequence[str | None],
    suggestions: Sequence[str | None],
    listed: Sequence[Sequence[Analysis]],
    n_alternatives: int,
) -> LayeredPretagging:
    """What is listed comes first among the alternatives."""
    [layer] = snapshot.layers

    def encoded(values: Iterable[str | None]) -> np.ndarray:
        return np.array([layer.index.get(value or "", NO_TAG) for value in values], np.int32)

    others = {} if model else snapshot.changes  # Only a look-up reads them.
    snapshot = replace(snapshot, changes={**others, sentence: encoded(known)})
    found = pretag(snapshot, sentence, model.plain if model else None, encoded(suggestions))
    best, priority = found.tags.copy(), found.distributions.copy()
    for word, analyses in enumerate(listed):
        if tags := [layer.index[tag] for tag in chain(*analyses) if tag and tag in layer.index]:
            priority[word, tags] += 1
            best[word] = tags[0] if best[word] == NO_TAG else best[word]
    offered = np.argsort(-priority, axis=1, kind="stable")[:, :n_alternatives].tolist()
    alternatives: list[_Offers] = [
        [((layer.values[t],), float(found.distributions[n, t])) for t in row if priority[n, t] > 0]
        for n, row in enumerate(offered)
    ]
    values = _strings([layer], best)
    return LayeredPretagging(values, found.confidence[None], found.doubtful[None], alternatives)


def _of_layers(
    text: Text,
    model: LayeredModel | None,
    known: _Rows,
    suggestions: _Rows,
    listed: Sequence[Sequence[Analysis]],
    n_alternatives: int,
) -> LayeredPretagging:
    suggested = np.array(suggestions, np.object_)
    is_suggested = suggested.astype(np.bool_)
    given = np.where(is_suggested, suggested, np.array(known, np.object_))
    is_given, is_disputed = given.astype(np.bool_), np.zeros(given.shape, np.bool_)
    confidence = np.where(is_suggested, UNVETTED, is_given)
    offers: list[_Offers] = [[] for _ in listed]
    values = given.copy()
    if model:
        stand_ins = StandIns(model, known)
        own = model.decode(
            text, stand_ins.known, suggestions=suggestions, n_alternatives=n_alternatives
        )
        offers = [
            [(stand_ins.restored(word, analysis), chance) for analysis, chance in its]
            for word, its in enumerate(own.alternatives)
        ]
        is_disputed = (own.confidence > 0.5) & (np.array(own.values, np.object_) != given)
        # What no suggestion covers is made to fit those that there are.
        is_mixed = (is_suggested.any(axis=0) & ~is_given.all(axis=0)).any()
        with_suggestions = np.where(is_suggested, suggested, np.array(stand_ins.known, np.object_))
        fitting = model.decode(text, with_suggestions.tolist()) if is_mixed else own
        for word, analysis in enumerate(zip(*fitting.values, strict=True)):
            values[:, word] = _filled(tuple(given[:, word]), stand_ins.restored(word, analysis))
        confidence = np.where(is_suggested, own.of_suggestions, fitting.confidence)
        confidence[stand_ins.is_guess & ~is_given] *= _BESIDE_A_NEW_VALUE
    alternatives = []
    for word, analyses in enumerate(listed):
        if None in (shown := tuple(values[:, word])):
            fits = (each for each in analyses if _agree(each, shown))
            values[:, word] = filled = _filled(shown, *fits)
            confidence[[a != b for a, b in zip(shown, filled, strict=True)], word] = _LOOKED_UP
        alternatives.append(_merged(offers[word], analyses, tuple(values[:, word]), n_alternatives))
    doubtful = np.where(is_suggested, is_disputed, confidence < SURE)
    return LayeredPretagging(values.tolist(), confidence, doubtful, alternatives)


def _agree(one: Analysis, other: Analysis) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))


def _filled(*analyses: Analysis) -> Analysis:
    """In each layer, the first value that one of them has."""
    return tuple(next(filter(None, values), None) for values in zip(*analyses, strict=True))


def _merged(offers: _Offers, listed: Sequence[Analysis], shown: Analysis, n: int) -> _Offers:
    """The model's, of which the least likely make room for those that are listed."""
    chances: dict[Analysis, float] = {}
    for analysis, chance in offers:
        fits = (each for each in listed if None in analysis and _agree(each, analysis))
        chances.setdefault(_filled(analysis, *fits), chance)
    completed = (
        _filled(each, *(a for a in (*chances, shown) if _agree(a, each))) if None in each else each
        for each in listed
    )
    wanted = list(dict.fromkeys(completed))
    kept = dict.fromkeys([*wanted[: int(_MOST_LISTED * n)], *chances, *wanted])
    chosen = [analysis for analysis in kept if any(analysis)][:n]
    return sorted(((each, chances.get(each, 0.0)) for each in chosen), key=lambda offer: -offer[1])
