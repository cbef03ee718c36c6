"""The layers that words can be annotated in."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Final

from annotator_app.errors import UserError

NONE: Final = "_"
"""The value of a word that has no features, lemma or gloss. One not yet annotated has None."""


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
