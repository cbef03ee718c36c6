"""Grammar for messages and names."""

from collections.abc import Iterator, Sequence
from itertools import chain, count


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def numbered(name: str, separator: str = "-") -> Iterator[str]:
    """The name, then name-2, name-3 and so on, from which to take one that is free."""
    return chain([name], (f"{name}{separator}{n}" for n in count(2)))


def duration(hours: float) -> str:
    if hours < 1:
        return f"{60 * hours:.0f} min" if hours >= 1 / 60 or not hours else f"{3600 * hours:.0f} s"
    return f"{hours:.1f} h" if hours < 100 else f"{hours:,.0f} h"
