"""A model behind NLTK's interface for taggers."""

from collections.abc import Iterable

from nltk.tag.api import TaggerI

from tagger._model import Model
from tagger._text import Text


class NltkTagger(TaggerI):  # type: ignore[misc]
    """It inherits `accuracy`, `confusion` and NLTK's other measures."""

    def __init__(self, model: Model) -> None:
        if not model.tag_names:
            raise ValueError("the model has no names for its tags: train it with tag_names")
        self._model = model

    def tag(self, tokens: Iterable[str]) -> list[tuple[str, str]]:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[tuple[str, str]]]:
        """In one pass, which is much faster than a sentence at a time."""
        # A string is left whole, for `Text` to refuse.
        rows = [row if isinstance(row, str) else list(row) for row in sentences]
        tags = self._model.decode(Text.from_sentences(rows)).tags
        names = map(self._model.tag_names.__getitem__, tags.tolist())
        return [[(word, next(names)) for word in row] for row in rows]
