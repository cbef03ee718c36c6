"""The tags, lemmas and glosses that some typed letters may stand for.

Spellings that Unicode holds equivalent are the same here. What is returned is the tagset's own.
"""

import heapq
from functools import lru_cache
from itertools import islice, takewhile
from operator import eq, ne
from typing import Final

import regex

from annotator_app.corpus.tags.categories import FILLER, described, spelt_out
from annotator_app.corpus.tags.tagset import Tagset, composed, folded

_FEWEST_TO_SEARCH: Final = 3
"""Fewer letters would find some description whatever they were, and so hide a typo."""
_MOST_COMPLETIONS: Final = 9
_MOST_SPELT_OUT: Final = 200
_MARKS: Final = regex.compile(r"\p{Mn}")


@lru_cache(maxsize=4)  # After each key, several widgets ask the same.
def complete(typed: str, tagset: Tagset, offered: tuple[str, ...]) -> tuple[str, ...]:
    """Exact matches, then tags that begin so, that hold it, or whose description has it.

    Among equals, those that are `offered` come first, in that order. The last letter may yet get
    an accent, so tags in which it has one match too, after those in which it has none.

    A positional tag is also found without its hyphens, as `n-s---fa-` is by `nsfa`. If the tagset
    has categories, there may be tags that it `allows` but does not yet list, and those that are
    most like the first one offered come before the others.
    """
    letters, place = folded(typed), {tag: n for n, tag in enumerate(dict.fromkeys(offered))}

    def order(tag: str) -> tuple[bool, bool, bool, bool, bool, int, int]:
        name = folded(tag)
        bare = name if FILLER in letters or FILLER * 2 not in name else name.replace(FILLER, "")
        return (
            composed(tag) != composed(typed),
            name != letters,
            bare != letters,
            not bare.startswith(letters),
            not composed(bare).startswith(composed(letters)),
            place.get(tag, len(place)),
            sum(map(ne, tag, offered[0])) if offered and tagset.categories else 0,
        )

    spellings = _spellings(tagset)
    named = [
        tag for tag, (name, bare, _) in spellings.items() if letters in name or letters in bare
    ]
    usual, unusual = _unlisted(typed, tagset)
    by_description = (
        tag
        for tag, (_, _, description) in spellings.items()
        if len(composed(typed)) >= _FEWEST_TO_SEARCH and f" {letters}" in description
    )
    found = sorted([*named, *usual], key=order)
    found += sorted(by_description, key=order)
    return tuple(dict.fromkeys(found or unusual[:_MOST_COMPLETIONS]))


@lru_cache(maxsize=4)
def _spellings(tagset: Tagset) -> dict[str, tuple[str, str, str]]:
    """Of each tag, folded: its name, that without hyphens, and its description."""
    return {
        name: (
            folded(name),
            folded(name).replace(FILLER, ""),
            f" {folded(tag.description or described(name, tagset.categories))}",
        )
        for name, tag in tagset.tags.items()
    }


def _unlisted(typed: str, tagset: Tagset) -> tuple[list[str], list[str]]:
    """Those that fill the same positions as some tag of their part of speech, and the others."""
    if not (typed and tagset.categories):
        return [], []

    def filled(tag: str) -> frozenset[int]:
        return frozenset(n for n, value in enumerate(tag) if value != FILLER)

    shapes = {filled(tag) for tag in tagset if folded(tag[0]) == folded(typed[0])}
    tags = islice(spelt_out(typed, tagset.categories), _MOST_SPELT_OUT)
    oddity = {
        tag: min((len(filled(tag) ^ shape) for shape in shapes), default=0)
        for tag in tags
        if tag not in tagset
    }
    usual = [tag for tag in oddity if tag == typed or not oddity[tag]]
    return usual, sorted(oddity.keys() - usual, key=lambda tag: (oddity[tag], tag))


@lru_cache(maxsize=4)
def complete_text(
    typed: str, known: Tagset | tuple[str, ...], offered: tuple[str, ...] = (), word: str = ""
) -> tuple[str, ...]:
    """For a lemma or a gloss: what was typed, and then the values that begin so.

    Those that are `offered` come first, in that order, and then those that are `known`: the likest
    to the `word`, and the shortest. Letter case, accents and vowel points need not be typed.
    """
    if not (typed := typed.strip()):
        return tuple(dict.fromkeys(offered))[:_MOST_COMPLETIONS]
    start, letters = _bare(typed), folded(typed)
    likely = [value for value in offered if _bare(value).startswith(start)]
    others = heapq.nsmallest(
        _MOST_COMPLETIONS,
        [value for value in known if _bare(value).startswith(start)],
        key=lambda value: (
            -sum(takewhile(bool, map(eq, _bare(value), _bare(word)))),
            len(_bare(value)),
            not folded(value).startswith(letters),
            value,
        ),
    )
    # A value that only looks like a known one would split its words between the two.
    same = (value for value in [*likely, *others] if composed(value) == composed(typed))
    return tuple(dict.fromkeys([next(same, typed), *likely, *others]))[:_MOST_COMPLETIONS]


@lru_cache(maxsize=2**17)
def _bare(text: str) -> str:
    return _MARKS.sub("", folded(text)) or text
