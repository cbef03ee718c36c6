"""Making a word's other layers fit a tag that the model has never met."""

from collections.abc import Sequence

import numpy as np

from tagger import LayeredModel, LayerKind

Analysis = tuple[str | None, ...]


class StandIns:
    """The model is shown the likest tag that it knows, and its features are then adapted.

    Attributes:
        known: With the stand-ins.
        is_guess: By layer and word, the tags and features of a word that has a new value.
    """

    def __init__(self, model: LayeredModel, known: Sequence[Sequence[str | None]]) -> None:
        self._kinds, self._given = [layer.kind for layer in model.layers], known
        self.known = [list(row) for row in known]
        is_new = [[bool(v and model.is_new(n, v)) for v in row] for n, row in enumerate(known)]
        self.is_guess = np.outer([not kind.is_free_text for kind in self._kinds], np.any(is_new, 0))
        self._analogies = {n: model.analogies(n) for n, row in enumerate(is_new) if any(row)}
        self._replaced: dict[int, tuple[int, str, str]] = {}
        for layer, word in np.argwhere(is_new).tolist():
            if likest := self._analogies[layer].likest(tag := known[layer][word] or ""):
                self.known[layer][word], self._replaced[word] = likest, (layer, likest, tag)

    def restored(self, word: int, analysis: Analysis) -> Analysis:
        """One that the model gave a word, for the word's own tag."""
        if word not in self._replaced:
            return analysis
        (layer, likest, tag), values = self._replaced[word], list(analysis)
        if values[layer] == likest:
            values[layer] = tag
            for n, kind in enumerate(self._kinds):
                if kind is LayerKind.FEATURES and not self._given[n][word]:
                    values[n] = (its := values[n]) and self._analogies[layer].adapted(
                        its, likest, tag
                    )
        return tuple(values)
