"""Training in several layers: their order, calibration, and whether to start warm."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tagger._arrays import NO_TAG, Ids
from tagger._calibration import Fold, folds
from tagger._layers.analyser import Analyser
from tagger._layers.calibration import Trial, factors_from
from tagger._layers.choice_features import scheme_of
from tagger._layers.choice_training import columns_for, more_columns
from tagger._layers.fitting import (
    Fit,
    Progress,
    Recipe,
    fit,
    select,
    tagged_sentences,
    train_sequence,
)
from tagger._layers.layer import Layer, LayerKind, checked_layers, checked_rows
from tagger._layers.model import LayeredModel
from tagger._model import Model
from tagger._options import TrainingOptions
from tagger._text import Text
from tagger._training import MOST_NEW_SHARE, MOST_NEW_WORDS


def train_layers(
    text: Text,
    tags: ArrayLike,
    layers: Sequence[Layer],
    options: TrainingOptions | None = None,
    *,
    progress: Progress | None = None,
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
    if (known == NO_TAG).all():
        raise ValueError("training needs at least one tagged word")
    learnt = previous._learnt if isinstance(previous, LayeredModel) else previous
    earlier = learnt.sequence if isinstance(learnt, Analyser) else learnt
    if len(layers) == 1 and layers[0].kind is LayerKind.TAG:
        model = train_sequence(text, known[0], layers[0], options, progress, earlier, executor)
        return LayeredModel.of(model, layers[0])

    recipe = Recipe(layers, [], options, progress or (lambda _: None))
    base = previous._origin if previous else None
    if isinstance(base, Fit) and (warm := _warm_recipe(base, text, known, recipe)):
        return LayeredModel(
            layers, fit(text, known, warm, executor, base, earlier)[0].ready(), base
        )
    if order := _order(layers, known):  # Once, before threads would each work it out.
        text._vocabulary.in_light_of(text._vocabulary.vocabulary)
    columns = (columns_for(layers[place], known[place]) for place in order)
    recipe = recipe._replace(schemes=[scheme_of(order, *its) for its in enumerate(columns)])
    trials = _trials(text, known, recipe, executor)
    analyser, fresh = fit(text, known, recipe, executor, None, earlier)
    factors = factors_from([trial for trial in trials if trial], len(layers))
    analyser, fresh = replace(analyser, factors=factors), replace(fresh, factors=factors)
    return LayeredModel(layers, analyser.ready(), fresh)


def _order(layers: Sequence[Layer], tags: Ids) -> list[int]:
    """From coarse to fine. A little-known layer comes last, or it would mislead the rest."""
    n_tagged = np.count_nonzero(tags != NO_TAG, axis=1)
    places = [n for n, layer in enumerate(layers) if n_tagged[n] and not layer.kind.is_free_text]

    def lateness(place: int) -> tuple[int, bool, int]:
        halvings = int(np.log2(n_tagged[places].max() / n_tagged[place]))
        return halvings, layers[place].kind is LayerKind.FEATURES, len(layers[place].values)

    return sorted(places, key=lateness)


def _warm_recipe(base: Fit, text: Text, tags: Ids, recipe: Recipe) -> Recipe | None:
    """None unless all that has changed since is a few more sentences, and values that they use."""
    old = base.recipe
    if base.text is not text or old.options != recipe.options or len(old.layers) != len(tags):
        return None
    if not all(map(_has_only_grown, old.layers, recipe.layers)):
        return None
    n_old, n_now = (np.count_nonzero(rows != NO_TAG, axis=1) for rows in (base.tags, tags))
    if (n_now - n_old > np.minimum(MOST_NEW_SHARE * n_old, MOST_NEW_WORDS)).any():
        return None
    if not np.array_equal(tags[:, text.word_indices(base.sentences)], base.tags):
        return None
    schemes = []
    for scheme in old.schemes:
        before, now = old.layers[scheme.place], recipe.layers[scheme.place]
        if (columns := more_columns(scheme.columns, before, now)) is None:
            return None
        schemes.append(scheme._replace(columns=columns))
    return recipe._replace(schemes=schemes)


def _has_only_grown(old: Layer, new: Layer) -> bool:
    is_alike = old.kind is new.kind and old.dictionary is new.dictionary
    return is_alike and new.values[: len(old.values)] == old.values


def _trials(
    text: Text, tags: Ids, recipe: Recipe, executor: Executor | None
) -> Iterable[Trial | None]:
    """With an executor, they run meanwhile."""
    tagged, its_tags = select(text, tags, tagged_sentences(text, tags))
    # The sample is sized by the layer that is least known.
    rows = [row for row in its_tags if (row != NO_TAG).any()]
    scarce = min(rows, key=lambda row: np.count_nonzero(row != NO_TAG))
    splits = folds(tagged, scarce, recipe.options.seed) if recipe.options.calibrate else []
    quiet = recipe._replace(progress=lambda _: recipe.progress(0))
    trial = partial(_trial, tagged, its_tags, quiet)
    return executor.map(trial, splits) if executor else list(map(trial, splits))


def _trial(text: Text, tags: Ids, recipe: Recipe, fold: Fold) -> Trial | None:
    """None if the fold has nothing to learn a layer from."""
    seen, its_tags = select(text, tags, fold.training)
    if ((its_tags != NO_TAG).any(axis=1) != (tags != NO_TAG).any(axis=1)).any():
        return None
    return fit(seen, its_tags, recipe)[0].trial(*select(text, tags, fold.held_out))
