"""A linguist's list of words and the tags that they take."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app.corpus.decoding import line_error
from annotator_app.corpus.lists import read_text, rows_of
from annotator_app.corpus.tagset import Tagset
from annotator_app.errors import UserError
from annotator_app.wording import counted, listed

_Row = tuple[int, list[str]]

_WORD_HEADINGS: Final = ("word", "form", "token", "wordform")
_TAG_HEADING: Final = re.compile(r"(tags?|[ux]?pos|labels?) ?[0-9]*", re.IGNORECASE)
_BETWEEN_TAGS: Final = re.compile(r"[,;|/]")


class Lexicon(NamedTuple):
    name: str
    entries: Mapping[str, Sequence[str]]
    strays: Mapping[str, int]
    """How often the file names each tag that the tagset lacks. These are left out."""

    def summary(self) -> str:
        summary = f"The lexicon {self.name} has {counted(len(self.entries), 'word')}."
        return (
            f"{summary} Left out, as not in the tagset: {_listed(self)}."
            if self.strays
            else summary
        )


def read_lexicon(path: Path, tagset: Tagset) -> Lexicon:
    """A row has a word and then its tags. A word may have several rows."""
    rows = list(rows_of(read_text(path), path))
    if all(len(cells) == 1 for _, cells in rows):
        rows = [(line, cells[0].split(" ")) for line, cells in rows]
    entries: dict[str, list[str]] = {}
    strays: Counter[str] = Counter()
    for line, (word, *cells) in _by_header(rows):
        tags = [tag for cell in cells for text in cell.split() for tag in _tags_in(text, tagset)]
        if not word or not tags:
            raise line_error(path, line, "a row needs a word and then, after a tab, its tags")
        for tag in tags:
            if tag not in tagset:
                strays[tag] += 1
            elif tag not in entries.setdefault(word, []):
                entries[word].append(tag)
    lexicon = Lexicon(path.name, entries, dict(strays.most_common()))
    if not entries:
        others = f" Its tags are {_listed(lexicon)}." if strays else ""
        raise UserError(f"{path} has no word with a tag of this project's tagset.{others}")
    return lexicon


def _by_header(rows: Sequence[_Row]) -> Sequence[_Row]:
    """If there is one, only the columns that it names, and the word first."""
    header = rows[0][1] if rows else []
    words = [n for n, name in enumerate(header) if name.casefold() in _WORD_HEADINGS]
    tags = [n for n, name in enumerate(header) if _TAG_HEADING.fullmatch(name)]
    if not (words and tags):
        return rows
    padded = ((line, [*cells, *[""] * len(header)]) for line, cells in rows[1:])
    # Further tags may spill over the last column.
    return [
        (line, [cells[n] for n in (words[0], *tags)] + cells[len(header) :])
        for line, cells in padded
    ]


def _tags_in(text: str, tagset: Tagset) -> list[str]:
    """A tag may itself hold what otherwise divides tags."""
    for tag in (text, text.rstrip(",;")):
        if tag in tagset:
            return [tag]
    parts = [part for part in _BETWEEN_TAGS.split(text) if part]
    return parts if parts and not tagset.lacks(parts) else [text]


def _listed(lexicon: Lexicon) -> str:
    return listed([f"{tag[:30]} ({n:,})" for tag, n in lexicon.strays.items()])
