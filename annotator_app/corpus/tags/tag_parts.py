"""Structured tags, and changing one part of one while the rest stays."""

import heapq
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from annotator_app.corpus.tags.categories import FILLER, Categories

Parts = Mapping[str, str]
"""Values by the name of their slot. A slot that a tag leaves empty is missing."""

_SEPARATORS: Final = "|:.;,+_-/"


class Structure(ABC):
    def __init__(self, names: Iterable[str]) -> None:
        self._parts = {name: self.split(name) for name in names}

    @abstractmethod
    def split(self, tag: str) -> Parts: ...

    @abstractmethod
    def _join(self, parts: Parts) -> str: ...

    def values(self) -> dict[str, list[str]]:
        """All that each slot has in some tag."""
        found: dict[str, set[str]] = {}
        for parts in self._parts.values():
            for slot, value in parts.items():
                found.setdefault(slot, set()).add(value)
        return {slot: sorted(found[slot]) for slot in sorted(found, key=_slot_order)}

    def name_of(self, slot: str) -> str:
        """Nothing for a slot that has only its number."""
        return "" if slot.isdecimal() else slot

    def meaning_of(self, slot: str, value: str) -> str:
        return ""

    def nearest(self, tag: str, n: int) -> list[str]:
        """The tags that differ from it least, those of its part of speech first."""
        own = self.split(tag)
        pairs = set(own.items())

        def distance(name: str) -> tuple[bool, int]:
            parts = self._parts[name]
            return parts.get("1") != own.get("1"), len(pairs.symmetric_difference(parts.items()))

        return heapq.nsmallest(n, self._parts, key=distance)

    def simplest(self) -> list[str]:
        """Of each part of speech, the tag with the fewest parts."""
        ranked = sorted(self._parts, key=lambda name: len(self._parts[name]), reverse=True)
        return sorted({self._parts[name].get("1"): name for name in ranked}.values())

    def tag_of(self, parts: Parts) -> str:
        """As the tagset spells it, if it has such a tag."""
        known = (name for name, its_parts in self._parts.items() if its_parts == parts)
        return next(known, None) or self._join(parts)


class _Positions(Structure):
    """As in `n-s---fa-`, or in `Ncfsa`, which ends where nothing more applies."""

    def __init__(self, names: Sequence[str], width: int) -> None:
        self._width = width
        super().__init__(names)

    def split(self, tag: str) -> Parts:
        return {str(n): value for n, value in enumerate(tag, 1) if value != FILLER}

    def _join(self, parts: Parts) -> str:
        width = max(self._width, *map(int, parts), 0)
        return "".join(parts.get(str(n + 1), FILLER) for n in range(width))


class _Categorised(_Positions):
    """Its tagset says what each position stands for, and which values it can have."""

    def __init__(self, names: Sequence[str], categories: Categories) -> None:
        self._categories = {str(n): category for n, category in enumerate(categories, 1)}
        super().__init__(names, len(categories))

    def values(self) -> dict[str, list[str]]:
        found = super().values()
        named = {slot: [*each.values] for slot, each in self._categories.items() if each.values}
        return {
            slot: list(dict.fromkeys([*named.get(slot, ()), *found.get(slot, ())]))
            for slot in sorted(named | found, key=_slot_order)
        }

    def name_of(self, slot: str) -> str:
        return self._categories[slot].name if slot in self._categories else ""

    def meaning_of(self, slot: str, value: str) -> str:
        return self._categories[slot].values.get(value, "") if slot in self._categories else ""


class _Fields(Structure):
    """As in `subst:sg:acc`, or in `NOUN|Case=Acc`, where a feature is known by its name."""

    def __init__(self, names: Sequence[str], separator: str) -> None:
        self._separator = separator
        super().__init__(names)

    def split(self, tag: str) -> Parts:
        parts: dict[str, str] = {}
        for n, field in enumerate(tag.split(self._separator), 1):
            feature, _, value = field.partition("=")
            parts |= {feature: value} if feature and value else {str(n): field} if field else {}
        return parts or {"1": tag}

    def _join(self, parts: Parts) -> str:
        slots = sorted(parts, key=_slot_order)
        fields = (parts[slot] if slot.isdecimal() else f"{slot}={parts[slot]}" for slot in slots)
        return self._separator.join(fields)


def structure_of(names: Sequence[str], categories: Categories = ()) -> Structure:
    if categories:
        return _Categorised(names, categories)
    ((width, n_of_width),) = Counter(map(len, names)).most_common(1) or [(0, 0)]
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in name[1:-1] for name in names))
    n_divided = sum(separator in name[1:-1] for name in names)
    has_one_width = n_of_width > 0.9 * len(names)
    is_filler = separator == FILLER and (has_one_width or any("--" in n[1:] for n in names))
    if 2 * n_divided > len(names) and not is_filler:
        return _Fields(names, separator)
    return _Positions(names, width if has_one_width else 0)


def _slot_order(slot: str) -> tuple[bool, int, str]:
    return not slot.isdecimal(), int(slot) if slot.isdecimal() else 0, slot.casefold()
