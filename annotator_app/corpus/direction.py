"""Which way text runs."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from unicodedata import bidirectional


class Direction(StrEnum):
    AUTOMATIC = "automatic"
    LEFT_TO_RIGHT = "left-to-right"
    RIGHT_TO_LEFT = "right-to-left"

    def is_right_to_left(self, words: Iterable[str]) -> bool:
        """By most of the letters: a sentence may well begin with a name in another script."""
        if self is not Direction.AUTOMATIC:
            return self is Direction.RIGHT_TO_LEFT
        classes = Counter(map(bidirectional, "".join(words)))
        return classes["R"] + classes["AL"] > classes["L"]
