"""The tags that some typed letters may stand for."""

from functools import lru_cache
from typing import Final

from annotator_app.corpus.tagset import Tagset

_FEWEST_TO_SEARCH: Final = 3
"""Fewer letters would find some description whatever they were, and so hide a typo."""


@lru_cache(maxsize=4)  # After each key, several widgets ask the same.
def complete(typed: str, tagset: Tagset, offered: tuple[str, ...]) -> tuple[str, ...]:
    """Exact matches, then tags that begin so, that hold it, or whose description has it.

    Among equals, those that are `offered` come first, in that order.
    """
    folded, place = typed.casefold(), {tag: n for n, tag in enumerate(dict.fromkeys(offered))}

    def order(tag: str) -> tuple[bool, bool, bool, int]:
        name = tag.casefold()
        return tag != typed, name != folded, not name.startswith(folded), place.get(tag, len(place))

    named = sorted((tag for tag in tagset if folded in tag.casefold()), key=order)
    described = (
        tag.name
        for tag in (tagset.tags.values() if len(typed) >= _FEWEST_TO_SEARCH else ())
        if f" {folded}" in f" {tag.description.casefold()}"
    )
    return tuple(dict.fromkeys([*named, *sorted(described, key=order)]))
