"""Keeping annotators' names out of a table."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Final

from annotator_app.corpus.formats.tables.spreadsheets import Sheet
from annotator_app.project.log.journal import timestamp
from annotator_app.project.log.reader import Entry
from annotator_app.project.store import Store

_LETTER: Final = r"[^\W\d_]"
_TELLING_LETTERS: Final = 4
"""A shorter part of a name turns up inside other words by chance."""


def pseudonyms_of(entries: Sequence[Entry]) -> dict[str, str]:
    """By name. Each comes from the random id of that annotator's first event.

    So it cannot be found by trying names, and it stays as the log grows.
    """
    firsts = {entry.annotator: entry.uuid for entry in reversed(entries)}
    return {
        name: f"annotator-{hashlib.sha256(uuid.encode()).hexdigest()[:8]}"
        for name, uuid in firsts.items()
    }


def without_clues(store: Store, sheet: Sheet) -> Sheet:
    """A time zone can single a person out, and a sentence's id can hold a file named after one."""
    is_clue = clue_to(name for (name,) in store.database.rows("SELECT name FROM annotator"))

    def rows() -> Iterator[list[object]]:
        for row in sheet.rows:
            cells = dict(zip(sheet.columns, row, strict=True))
            for column in cells.keys() & {"started_at", "logged_at"}:
                at = datetime.fromisoformat(str(cells[column])).astimezone(UTC)
                cells[column] = timestamp(at)
            if (name := cells.get("sentence_id")) and is_clue(str(name)):
                cells["sentence_id"] = f"sentence-{cells['sentence_number']}"
            yield list(cells.values())

    return sheet._replace(rows=rows())


def clue_to(names: Iterable[str]) -> Callable[[str], bool]:
    """Tells whether a text holds any part of any of these names."""
    parts = {part for name in names for part in re.findall(f"{_LETTER}+", _folded(name))}
    patterns = (
        part
        if len(part) >= _TELLING_LETTERS or not part.isascii()
        else f"(?<!{_LETTER}){part}(?!{_LETTER})"
        for part in parts
    )
    clue = re.compile("|".join(patterns) or "(?!)")
    return lambda text: bool(clue.search(_folded(text)))


def _folded(text: str) -> str:
    """A file's name often lacks the capitals and accents of a person's."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
