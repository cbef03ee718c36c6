"""The tags that some typed letters may stand for.

Spellings that Unicode holds equivalent are the same here. What is returned is the tagset's own.
"""

from functools import lru_cache
from typing import Final

from annotator_app.corpus.tags.tagset import Tagset, composed, folded

_FEWEST_TO_SEARCH: Final = 3
"""Fewer letters would find some description whatever they were, and so hide a typo."""


@lru_cache(maxsize=4)  # After each key, several widgets ask the same.
def complete(typed: str, tagset: Tagset, offered: tuple[str, ...]) -> tuple[str, ...]:
    """Exact matches, then tags that begin so, that hold it, or whose description has it.

    Among equals, those that are `offered` come first, in that order. The last letter may yet get
    an accent, so tags in which it has one match too, after those in which it has none.
    """
    letters, place = folded(typed), {tag: n for n, tag in enumerate(dict.fromkeys(offered))}

    def order(tag: str) -> tuple[bool, bool, bool, bool, int]:
        name = folded(tag)
        return (
            composed(tag) != composed(typed),
            name != letters,
            not name.startswith(letters),
            not composed(name).startswith(composed(letters)),
            place.get(tag, len(place)),
        )

    named = sorted((tag for tag in tagset if letters in folded(tag)), key=order)
    described = (
        tag.name
        for tag in (tagset.tags.values() if len(composed(typed)) >= _FEWEST_TO_SEARCH else ())
        if f" {letters}" in f" {folded(tag.description)}"
    )
    return tuple(dict.fromkeys([*named, *sorted(described, key=order)]))
