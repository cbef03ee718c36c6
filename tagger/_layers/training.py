"""Fitting the models of all layers."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger._arrays import NO_TAG, Floats, Ids, Offsets
from tagger._calibration import Fold, folds
from tagger._layers.analyser import Analyser, lemmatiser_of, read, study_forms
from tagger._layers.calibration import Trial, factors_from
from tagger._layers.choice_features import Scheme, scheme_of
from tagger._layers.choice_training import columns_for, fit_chooser
from tagger._layers.choices import Chooser, menu_of
from tagger._layers.layer import Layer, LayerKind, checked_layers, checked_rows
from tagger._layers.lemmas import N_WEIGHTS, fit_weights
from tagger._layers.lexicon import lexicon_of
from tagger._layers.model import LayeredModel
from tagger._model import Model
from tagger._options import TrainingOptions
from tagger._text import Text
from tagger._training import train

_Progress = Callable[[float], None]
_MOST_GROWTH: Final = 0.1
"""Calibration is done again once a layer's tagged words have changed in number by this share."""


class _Recipe(NamedTuple):
    layers: tuple[Layer, ...]
    schemes: Sequence[Scheme]
    options: TrainingOptions
    progress: _Progress


class _Origin(NamedTuple):
    """Of a calibration."""

    text: Text
    seed: int
    n_tagged: Offsets
    factors: Floats


def train_layers(
    text: Text,
    tags: ArrayLike,
    layers: Sequence[Layer],
    options: TrainingOptions | None = None,
    *,
    progress: _Progress | None = None,
    previous: LayeredModel | Model | None = None,
    executor: Executor | None = None,
) -> LayeredModel:
    """As `train`, in several layers. With one layer of tags it is `train`.

    Args:
        tags: A row for each layer, with an index into its values or NO_TAG for each word. A word
            may be known in some layers only.
        progress: It may be called from any of the executor's threads.
    """
    layers, options = checked_layers(layers), options or TrainingOptions()
    known = checked_rows(tags, len(layers), text.n_words)
    for layer, row in zip(layers, known, strict=True):
        if row.max(initial=NO_TAG) >= len(layer.values):
            raise ValueError(f"a tag of {layer.name} must be below {len(layer.values)}")
    if not (n_tagged := np.count_nonzero(known != NO_TAG, axis=1)).any():
        raise ValueError("training needs at least one tagged word")
    learnt = previous._learnt if isinstance(previous, LayeredModel) else previous
    earlier = learnt.sequence if isinstance(learnt, Analyser) else learnt
    if len(layers) == 1 and layers[0].kind is LayerKind.TAG:
        model = _sequence(text, known[0], layers[0], options, progress, earlier, executor)
        return LayeredModel.of(model, layers[0])

    recipe = _Recipe(layers, _schemes(layers, known), options, progress or (lambda _: None))
    _prepare(text, layers)
    origin = previous._origin if previous else None
    if isinstance(origin, _Origin) and _still_holds(origin, text, options.seed, n_tagged):
        analyser = _fitted(text, known, recipe, earlier, executor)
    else:
        trials = _trials(text, known, recipe, executor)
        analyser = _fitted(text, known, recipe, earlier, executor)
        factors = factors_from([trial for trial in trials if trial], len(layers))
        origin = _Origin(text, options.seed, n_tagged, factors)
    return LayeredModel(layers, replace(analyser, factors=origin.factors).ready(), origin)


def _prepare(text: Text, layers: Sequence[Layer]) -> None:
    """Once, before threads would each work it out."""
    if not all(layer.kind.is_free_text for layer in layers):
        text._vocabulary.in_light_of(text._vocabulary.vocabulary)


def _still_holds(origin: _Origin, text: Text, seed: int, n_tagged: Offsets) -> bool:
    if origin.text is not text or origin.seed != seed or len(origin.n_tagged) != len(n_tagged):
        return False
    return bool((abs(n_tagged - origin.n_tagged) <= _MOST_GROWTH * origin.n_tagged).all())


def _select(text: Text, tags: Ids, sentences: Offsets) -> tuple[Text, Ids]:
    return text.select(sentences), tags.take(text.word_indices(sentences), axis=1)


def _schemes(layers: Sequence[Layer], tags: Ids) -> list[Scheme]:
    """From coarse to fine. A little-known layer comes last, or it would mislead the rest."""
    n_tagged = np.count_nonzero(tags != NO_TAG, axis=1)
    places = [n for n, layer in enumerate(layers) if n_tagged[n] and not layer.kind.is_free_text]

    def lateness(place: int) -> tuple[int, bool, int]:
        halvings = int(np.log2(n_tagged[places].max() / n_tagged[place]))
        return halvings, layers[place].kind is LayerKind.FEATURES, len(layers[place].values)

    order = sorted(places, key=lateness)
    return [
        scheme_of(order, n, columns_for(layers[place], tags[place]))
        for n, place in enumerate(order)
    ]


def _sequence(
    text: Text,
    tags: Ids,
    layer: Layer,
    options: TrainingOptions,
    progress: _Progress | None,
    previous: Model | None,
    executor: Executor | None,
) -> Model:
    return train(
        text,
        tags,
        len(layer.values),
        options,
        progress=progress,
        tag_names=layer.values if any(layer.values) else (),
        dictionary=layer.dictionary,
        previous=previous,
        executor=executor,
    )


def _fitted(
    text: Text, tags: Ids, recipe: _Recipe, earlier: Model | None, executor: Executor | None
) -> Analyser:
    layers, schemes, options, progress = recipe
    tagged, its_tags = _select(text, tags, text.sentences_with((tags != NO_TAG).any(axis=0)))
    lexicon, order = lexicon_of(tagged, its_tags), np.array([s.place for s in schemes], np.int32)
    lemmatiser = lemmatiser_of(lexicon, layers, order, np.zeros(N_WEIGHTS, np.float32))
    study, done = study_forms(tagged, layers, lemmatiser), [0.0] * (len(schemes) + 1)

    def advance(job: int, share: float) -> None:
        done[job] = share
        progress(sum(done) / len(done))

    def chooser(job: int, scheme: Scheme) -> Chooser:
        reading = read(tagged, text._vocabulary.vocabulary, layers[scheme.place], study, its_tags)
        return fit_chooser(
            scheme, menu_of(lexicon, scheme), reading, options, partial(advance, job)
        )

    choosers = (executor.map if executor else map)(chooser, range(1, len(done)), schemes)
    sequence = None
    if schemes:
        lead, uncalibrated = schemes[0].place, replace(options, calibrate=False)
        sequence = _sequence(
            text, tags[lead], layers[lead], uncalibrated, partial(advance, 0), earlier, None
        )
    if lemmatiser and study.lemmas:
        fit_weights(lemmatiser.ranker, study.lemmas, options.seed)
    advance(0, 1)
    return Analyser(
        layers, lexicon, sequence, list(choosers), lemmatiser, factors_from([], len(layers))
    )


def _trials(
    text: Text, tags: Ids, recipe: _Recipe, executor: Executor | None
) -> Iterable[Trial | None]:
    """With an executor, they run meanwhile."""
    tagged, its_tags = _select(text, tags, text.sentences_with((tags != NO_TAG).any(axis=0)))
    # The sample is sized by the layer that is least known.
    rows = [row for row in its_tags if (row != NO_TAG).any()]
    scarce = min(rows, key=lambda row: np.count_nonzero(row != NO_TAG))
    splits = folds(tagged, scarce, recipe.options.seed) if recipe.options.calibrate else []
    trial = partial(
        _trial, tagged, its_tags, recipe._replace(progress=lambda _: recipe.progress(0))
    )
    return executor.map(trial, splits) if executor else list(map(trial, splits))


def _trial(text: Text, tags: Ids, recipe: _Recipe, fold: Fold) -> Trial | None:
    """None if the fold has nothing to learn a layer from."""
    seen, its_tags = _select(text, tags, fold.training)
    if ((its_tags != NO_TAG).any(axis=1) != (tags != NO_TAG).any(axis=1)).any():
        return None
    return _fitted(seen, its_tags, recipe, None, None).trial(*_select(text, tags, fold.held_out))
