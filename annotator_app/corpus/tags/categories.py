"""What each position of a positional tag stands for, as in `n-s---fa-`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app import limits
from annotator_app.corpus.tags.tag_files import Row
from annotator_app.files.text_encoding import line_error

FILLER: Final = "-"
"""Stands where a category does not apply."""
_ROW: Final = re.compile(r"([0-9]{1,3})[.):]?\s++([^\t=]{1,80}?)[\s:,;]++(\S ?=.*)", re.DOTALL)
_VALUE: Final = re.compile(r"(\S) ?= ?(.+)")
_BETWEEN_VALUES: Final = re.compile(r"\t|[,;] ?(?=[^\s,;]{1,20} ?=)| (?=\S=)")


class Category(NamedTuple):
    name: str
    values: Mapping[str, str]
    """The name of each, by its character."""


Categories = tuple[Category, ...]
"""One for each position."""


def is_category(cells: Sequence[str]) -> bool:
    """Of a tagset file's row."""
    return bool(_ROW.fullmatch("\t".join(cells)))


def parse_categories(rows: Sequence[Row], path: Path) -> Categories:
    """From rows such as `8. Case`, `n=nominative`, `g=genitive`."""
    found: dict[int, tuple[int, Category]] = {}
    for line, cells in rows:
        heading = _ROW.fullmatch("\t".join(cells))
        assert heading is not None
        position, values = int(heading[1]), dict[str, str]()
        if position in found:
            raise line_error(path, line, f"position {position} already has a category")
        if position > limits.POSITIONS:
            fault = f"a tag has at most {limits.POSITIONS} positions, which is the limit"
            raise line_error(path, line, fault)
        for text in filter(None, _BETWEEN_VALUES.split(heading[3].strip())):
            if not ((value := _VALUE.fullmatch(text)) and value[1].isprintable()):
                fault = f"a value is one character and its name, as n=noun is, not {text[:30]!r}"
                raise line_error(path, line, fault)
            if value[1] in values:
                raise line_error(path, line, f"{heading[2][:30]} has the value {value[1]} twice")
            values[value[1]] = value[2].rstrip(",; ")
        values.pop(FILLER, None)
        found[position] = line, Category(heading[2], values)
    for expected, position in enumerate(sorted(found), 1):
        if position != expected:
            fault = f"positions count from 1 with no gaps, but {position} stands for {expected}"
            raise line_error(path, found[position][0], fault)
    return tuple(found[position][1] for position in sorted(found))


def as_rows(categories: Categories) -> Iterator[list[str]]:
    for position, (name, values) in enumerate(categories, 1):
        pairs = [f"{value}={meaning}" for value, meaning in values.items()]
        yield [f"{position}. {name}", *(pairs or [f"{FILLER}=unused"])]


def to_json(categories: Categories) -> str | None:
    return json.dumps(categories, ensure_ascii=False) if categories else None


def from_json(text: str | None) -> Categories:
    return tuple(map(Category._make, json.loads(text or "null") or ()))


def is_well_formed(tag: str, categories: Categories) -> bool:
    return len(tag) == len(categories) > 0 and all(
        value == FILLER or value in category.values
        for value, category in zip(tag, categories, strict=True)
    )


def described(tag: str, categories: Categories) -> str:
    """Such as "noun, singular, feminine", or nothing for a tag that is not well formed."""
    if not is_well_formed(tag, categories):
        return ""
    pairs = zip(tag, categories, strict=True)
    return ", ".join(category.values[value] for value, category in pairs if value != FILLER)


def spelt_out(letters: str, categories: Categories, start: str = "") -> Iterator[str]:
    """The well-formed tags that have just these values, the first of them in first place."""
    if not letters:
        yield start.ljust(len(categories), FILLER)
    elif len(letters) <= len(categories) - len(start):
        values = categories[len(start)].values
        letter = letters[0] if letters[0] in values else letters[0].swapcase()
        if letter in values or letter == FILLER:
            yield from spelt_out(letters[1:], categories, start + letter)
        if start and letter != FILLER:
            yield from spelt_out(letters, categories, start + FILLER)
