"""Keeping a spreadsheet from running the text of a CSV file as a formula."""

import re
from collections.abc import Iterable
from typing import Final

_LIKE_A_FORMULA: Final = re.compile(r"'*[=+\-@\t\r]")


def as_cells(row: Iterable[object]) -> list[object]:
    """With an apostrophe before any text that would run."""
    return [f"'{v}" if isinstance(v, str) and _LIKE_A_FORMULA.match(v) else v for v in row]


def from_cell(text: str) -> str:
    """Takes back what `as_cells` did."""
    return text[1:] if text.startswith("'") and _LIKE_A_FORMULA.match(text) else text
