"""The layers that words can be annotated in."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Final

from annotator_app import limits
from annotator_app.corpus.feats import in_ud_order, parse_features
from annotator_app.errors import UserError

NONE: Final = "_"
"""The value of a word that has no features, lemma or gloss. One not yet annotated has None."""
_NOT_ON_A_LINE: Final = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
_SPACES: Final = re.compile("  +")


class Layer(StrEnum):
    UPOS = "upos"
    XPOS = "xpos"
    FEATS = "feats"
    LEMMA = "lemma"
    GLOSS = "gloss"

    @property
    def has_tagset(self) -> bool:
        """Whether its values come from a list. In the other layers, typing a new one adds it."""
        return self in TAG_LAYERS

    @property
    def is_free_text(self) -> bool:
        return self in (Layer.LEMMA, Layer.GLOSS)

    @property
    def heading(self) -> str:
        """Of its row or its column."""
        return {Layer.FEATS: "Features", Layer.LEMMA: "Lemma", Layer.GLOSS: "Gloss"}.get(
            self, self.name
        )

    @property
    def other(self) -> "Layer":
        """The other layer of tags, where a file may have them instead."""
        return Layer.UPOS if self is Layer.XPOS else Layer.XPOS


TAG_LAYERS: Final = (Layer.UPOS, Layer.XPOS)


def parse_layers(text: str) -> tuple[Layer, ...]:
    """From such as `upos,feats,lemma`, in that order."""
    names = text.replace(",", " ").lower().split()
    choices = f"Choose from {', '.join(Layer)}, with commas between them."
    if unknown := [name for name in names if name not in tuple(Layer)]:
        raise UserError(f"There is no layer {unknown[0][:40]!r}. {choices}")
    if not names:
        raise UserError(f"No layer is named. {choices}")
    return tuple(dict.fromkeys(map(Layer, names)))


def named(layers: Iterable[Layer]) -> str:
    """As `--layers` takes them."""
    return ",".join(layers)


def column_for(layers: Iterable[Layer]) -> Layer:
    """For `ReadOptions.column`: the first layer of tags, or else the first."""
    return min(layers, key=lambda layer: not layer.has_tagset)


def tidied(layer: Layer, value: str) -> str:
    """What is stored for what was typed or read: trimmed, and with features in UD's order."""
    value = value.strip()
    if layer is Layer.FEATS:
        return in_ud_order(value)
    return _SPACES.sub(" ", value) if "  " in value else value


def fault_of_value(layer: Layer, value: str) -> str | None:
    """Why a word cannot be given it, once tidied. The clause has no capital and no full stop."""
    noun = "tag" if layer.has_tagset else "set of features" if layer is Layer.FEATS else layer
    # The lemma of an address or a formula is as long as the word.
    most = limits.CHARACTERS_IN_A_WORD if layer.is_free_text else limits.CHARACTERS_IN_A_TAG
    if len(value) > most:
        return f"a {noun} has at most {most:,} characters"
    if not (value := tidied(layer, value)):
        return f"a {noun} cannot be empty" + ("" if layer.has_tagset else ". Write _ for none")
    if _NOT_ON_A_LINE.search(value):
        return f"a {noun} cannot hold a tab, a line break or another control character"
    if layer.has_tagset and value == NONE:
        return "_ cannot be a tag, because in CoNLL-U it means none"
    if layer.has_tagset and (" " in value or not value.isprintable()):
        return f"a tag cannot hold spaces or invisible characters, as {value[:60]!r} does"
    if layer is Layer.FEATS and value != NONE and not parse_features(value):
        return f"features are written as Case=Acc|Number=Plur, each once, and not as {value[:60]!r}"
    if layer is Layer.GLOSS and "|" in value:
        return "a gloss cannot hold |, which divides CoNLL-U's MISC column. Write / instead"
    return None
