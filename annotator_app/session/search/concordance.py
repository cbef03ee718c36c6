"""Finding words by spelling and tag. Spellings that Unicode holds equivalent are the same."""

import time
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import Final, NamedTuple
from unicodedata import normalize

import numpy as np
import regex
from numpy.typing import NDArray

from annotator_app.errors import UserError
from annotator_app.session.search.tagged_text import TaggedText
from annotator_app.session.search.usage import Words, folded

_MARKS: Final = regex.compile(r"[\p{Mn}\p{Me}\p{Cf}]+")
_FEATURE: Final = regex.compile(r"[^\s|]+")
_PATIENCE_SECONDS: Final = 3
"""A regular expression can take for ever."""
_SHORT_WORD: Final = 10
"""But not on so few letters, and a timeout makes a match several times as slow."""


class Match(Enum):
    ANY_CASE = auto()
    EXACT = auto()
    ANY_MARKS = auto()
    PATTERN = auto()


class Order(Enum):
    CORPUS = auto()
    WORD = auto()
    TAG = auto()
    BEFORE = auto()
    AFTER = auto()


class Query(NamedTuple):
    word: str = ""
    """Nothing matches every word."""
    match: Match = Match.ANY_CASE
    tag: str | None = None
    """Some features find every word that has them, and a lemma or gloss is matched as the word."""
    no_suggestions: bool = False
    order: Order = Order.CORPUS


def search(text: TaggedText, query: Query) -> Words:
    """In all but the excluded sentences."""
    is_hit = _matching(text.text.forms, query.word, query.match)[text.text.types]
    if query.tag:
        is_hit &= np.append(_matching_tags(text, query.tag, query.match), False)[text.shown]
    is_hit[text.excluded()] = False
    hits = text.tagged[is_hit[text.tagged]] if query.no_suggestions else np.flatnonzero(is_hit)
    if query.order is Order.CORPUS:
        return hits
    return hits[np.argsort(_sort_keys(text, hits, query.order), kind="stable")]


def _matching_tags(text: TaggedText, wanted: str, match: Match) -> NDArray[np.bool_]:
    names = text.tagset.names
    if text.layer.is_free_text:
        return _matching([normalize("NFC", name) for name in names], wanted, match)
    if text.layer.has_tagset:
        return np.fromiter(map(wanted.__eq__, names), np.bool_, len(names))
    terms = set(_FEATURE.findall(wanted.casefold()))
    return np.fromiter((terms <= _terms_of(name) for name in names), np.bool_, len(names))


def _terms_of(feats: str) -> set[str]:
    """`Case=Acc` is found as it is written, by `acc`, and by `case`."""
    pairs = feats.casefold().split("|")
    return {*pairs, *(part for pair in pairs for part in regex.split("[=,]", pair))}


def _matching(forms: Sequence[str], word: str, match: Match) -> NDArray[np.bool_]:
    if not (word := normalize("NFC", word.strip())):
        return np.ones(len(forms), np.bool_)
    if match is Match.PATTERN:
        return _matching_pattern(forms, word)
    folds: dict[Match, Callable[[str], str]] = {
        Match.EXACT: str,
        Match.ANY_CASE: folded,
        Match.ANY_MARKS: _without_marks,
    }
    fold = folds[match]
    return np.fromiter(map(fold(word).__eq__, map(fold, forms)), np.bool_, len(forms))


def _without_marks(word: str) -> str:
    return word.lower() if word.isascii() else _MARKS.sub("", normalize("NFD", word)).casefold()


def _matching_pattern(forms: Sequence[str], pattern: str) -> NDArray[np.bool_]:
    try:
        return np.fromiter(_matches(regex.compile(pattern), forms), np.bool_, len(forms))
    except (regex.error, RecursionError, OverflowError) as error:
        raise UserError(f"This is not a regular expression: {error}.") from None
    except TimeoutError:
        raise UserError("This regular expression takes too long. Make it simpler.") from None


def _matches(pattern: "regex.Pattern[str]", forms: Sequence[str]) -> Iterator[bool]:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for form in forms:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        yield bool(pattern.fullmatch(form, timeout=left if len(form) > _SHORT_WORD else None))


def _sort_keys(text: TaggedText, hits: Words, order: Order) -> Words:
    """A word with no neighbour on that side comes first."""
    if order is Order.TAG:
        return _ranks(text.tagset.names, text.shown[hits])
    others = hits + {Order.BEFORE: -1, Order.WORD: 0, Order.AFTER: 1}[order]
    is_there = text.text.sentences_of(others) == text.text.sentences_of(hits)
    types = np.where(is_there, text.text.types.take(others, mode="clip"), -1)
    return _ranks(text.text.forms, types)


def _ranks(names: Sequence[str], numbers: NDArray[np.int32]) -> Words:
    """The place of each number's name in alphabetical order. -1 has none, and comes first."""
    used = np.flatnonzero(np.bincount(numbers[numbers >= 0])).tolist()
    ranks = np.full(len(names) + 1, -1)
    ranks[sorted(used, key=lambda number: names[number].casefold())] = np.arange(len(used))
    return ranks[numbers]
