"""The tags that some typed letters may stand for.

Spellings that Unicode holds equivalent are the same here. What is returned is the tagset's own.
"""

from collections import defaultdict
from functools import lru_cache, partial
from typing import Final
from unicodedata import normalize

from annotator_app.corpus.tagset import Tag, Tagset

_FEWEST_TO_SEARCH: Final = 3
"""Fewer letters would find some description whatever they were, and so hide a typo."""

composed: Final = partial(normalize, "NFC")
_decomposed: Final = partial(normalize, "NFD")


@lru_cache(maxsize=4)  # After each key, several widgets ask the same.
def complete(typed: str, tagset: Tagset, offered: tuple[str, ...]) -> tuple[str, ...]:
    """Exact matches, then tags that begin so, that hold it, or whose description has it.

    Among equals, those that are `offered` come first, in that order. The last letter may yet get
    an accent, so tags in which it has one match too, after those in which it has none.
    """
    folded, place = _folded(typed), {tag: n for n, tag in enumerate(dict.fromkeys(offered))}

    def order(tag: str) -> tuple[bool, bool, bool, bool, int]:
        name = _folded(tag)
        return (
            composed(tag) != composed(typed),
            name != folded,
            not name.startswith(folded),
            not composed(name).startswith(composed(folded)),
            place.get(tag, len(place)),
        )

    named = sorted((tag for tag in tagset if folded in _folded(tag)), key=order)
    described = (
        tag.name
        for tag in (tagset.tags.values() if len(composed(typed)) >= _FEWEST_TO_SEARCH else ())
        if f" {folded}" in f" {_folded(tag.description)}"
    )
    return tuple(dict.fromkeys([*named, *sorted(described, key=order)]))


def tag_of_key(typed: str, tagset: Tagset) -> str | None:
    alike = (tag for key, tag in tagset.by_key.items() if composed(key) == composed(typed))
    return tagset.by_key.get(typed) or next(alike, None)


def search_tags(query: str, tagset: Tagset) -> list[str]:
    """As `Tagset.search`, in whichever form either is written."""
    alike: defaultdict[str, list[Tag]] = defaultdict(list)
    for tag in tagset.tags.values():
        alike[_decomposed(tag.name)].append(tag)
    in_one_form = Tagset(
        Tag(name, _decomposed(" ".join(tag.explanation for tag in tags)))
        for name, tags in alike.items()
    )
    return [tag.name for name in in_one_form.search(_decomposed(query)) for tag in alike[name]]


def _folded(text: str) -> str:
    return _decomposed(_decomposed(text).casefold())
