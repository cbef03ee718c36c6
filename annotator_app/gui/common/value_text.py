"""A word's tags in the little room that there is under it."""

from functools import lru_cache

from annotator_app.corpus.feats import parse_features
from annotator_app.corpus.layers import Layer
from annotator_app.gui.common.script import visible


@lru_cache(maxsize=2**12)
def in_brief(layer: Layer, tag: str) -> str:
    """Features are shown as they are typed: `Case=Acc|Number=Plur|Poss=Yes` is `Acc Plur Poss`."""
    if layer is not Layer.FEATS or not (features := parse_features(tag)):
        return visible(tag)
    return " ".join(
        name if value == "Yes" else value + "".join(name.partition("[")[1:])
        for name, value in features.items()
    )
