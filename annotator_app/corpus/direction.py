"""Which way text runs."""

from collections import Counter
from unicodedata import bidirectional


def is_right_to_left(text: str) -> bool:
    """By most of its letters: a sentence may well begin with a name in another script."""
    classes = Counter(map(bidirectional, text))
    return classes["R"] + classes["AL"] > classes["L"]
