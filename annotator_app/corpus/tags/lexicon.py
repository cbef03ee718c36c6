"""A linguist's list of words and the tags that they take."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple
from unicodedata import normalize

from annotator_app.corpus.tags.tag_files import (
    TITLE_ROWS,
    Row,
    first_cells_if_csv,
    is_csv,
    read_text,
    rows_of,
)
from annotator_app.corpus.tags.tagset import Tagset
from annotator_app.errors import UserError
from annotator_app.files.text_encoding import line_error
from annotator_app.wording import counted, listed

_WORD_HEADINGS: Final = ("word", "form", "token", "wordform")
_TAG_HEADING: Final = re.compile(r"(tags?|[ux]?pos|labels?) ?[0-9]*", re.IGNORECASE)
_BETWEEN_TAGS: Final = re.compile(r"[,;|/]")


class Lexicon(NamedTuple):
    name: str
    entries: Mapping[str, Sequence[str]]
    strays: Mapping[str, int]
    """How often the file names each tag that the tagset lacks. These are left out."""
    title: str = ""
    """The first of any rows above the table."""
    warnings: Sequence[str] = ()

    def summary(self) -> str:
        summary = f"The lexicon {self.name} has {counted(len(self.entries), 'word')}."
        if self.title:
            summary += f" “{self.title[:40]}” was taken for a title."
        if self.strays:
            summary += f" Left out, as not in the tagset: {_listed(self)}."
        return " ".join([summary, *self.warnings])


def read_lexicon(path: Path, tagset: Tagset) -> Lexicon:
    """A row has a word and then its tags. A word may have several rows."""
    text, warnings = read_text(path)
    rows = list(rows_of(text, path, as_csv=is_csv(path) or bool(first_cells_if_csv(text))))
    if all(len(cells) == 1 for _, cells in rows):
        rows = [(line, cells[0].split(" ")) for line, cells in rows]
    spellings = Counter(map(_folded, tagset))
    by_spelling = {_folded(tag): tag for tag in tagset if spellings[_folded(tag)] == 1}

    def tags_of(cells: Sequence[str]) -> list[str]:
        tags = [tag for cell in cells for part in cell.split() for tag in _tags_in(part, tagset)]
        # Beside a tag that is spelt right, a word such as "part" is more likely a gloss.
        is_exact = any(tag in tagset for tag in tags)
        return tags if is_exact else [by_spelling.get(_folded(tag), tag) for tag in tags]

    above, table = _table(rows, lambda cells: any(tag in tagset for tag in tags_of(cells)), tagset)
    entries: dict[str, list[str]] = {}
    strays: Counter[str] = Counter()
    for line, (word, *cells) in table:
        if not word or not (tags := tags_of(cells)):
            raise line_error(path, line, "a row needs a word and, in the next column, its tags")
        for tag in tags:
            if tag not in tagset:
                strays[tag] += 1
            elif tag not in entries.setdefault(word, []):
                entries[word].append(tag)
    title = " ".join(above[0][1]).strip() if above else ""
    lexicon = Lexicon(path.name, entries, dict(strays.most_common()), title, warnings)
    if not entries:
        others = f" Its tags are {_listed(lexicon)}." if strays else ""
        raise UserError(f"{path} has no word with a tag of this project's tagset.{others}")
    return lexicon


def _folded(tag: str) -> str:
    return normalize("NFKC", tag).casefold()


def _table(
    rows: Sequence[Row], has_tag: Callable[[Sequence[str]], bool], tagset: Tagset
) -> tuple[Sequence[Row], Sequence[Row]]:
    """The rows above it, and its own: each with the word first, and then only tags."""
    head = [cells for _, cells in rows[:TITLE_ROWS]]
    # The header itself may seem to be an entry, as POS is a tag. No row below an entry is one.
    first_entry = next(
        (n for n, c in enumerate(head) if any(c[1:]) and _ends_in_tag(c, tagset)), len(head)
    )
    for at, header in reversed(list(enumerate(head[: first_entry + 1]))):
        words = [n for n, name in enumerate(header) if name.casefold() in _WORD_HEADINGS]
        tags = [n for n, name in enumerate(header) if _TAG_HEADING.fullmatch(name)]
        if words and tags:
            padded = ((line, [*cells, *[""] * len(header)]) for line, cells in rows[at + 1 :])
            # Further tags may spill over the last column.
            return rows[:at], [
                (line, [cells[n] for n in (words[0], *tags)] + cells[len(header) :])
                for line, cells in padded
            ]
    # A lone cell that ends in a tag is an entry that lacks its separator.
    is_title = (not any(cells[1:]) and not _ends_in_tag(cells, tagset) for cells in head)
    start = next((n for n, it_is in enumerate(is_title) if not it_is), 0)
    above, rows = rows[:start], rows[start:]
    if all(len(cells) == 2 and not has_tag(cells[1:]) and has_tag(cells[:1]) for _, cells in rows):
        rows = [(line, cells[::-1]) for line, cells in rows]
    return above, rows


def _ends_in_tag(cells: Sequence[str], tagset: Tagset) -> bool:
    after_the_word = " ".join(cells).split()[1:]
    return any(tag in tagset for last in after_the_word[-1:] for tag in _tags_in(last, tagset))


def _tags_in(text: str, tagset: Tagset) -> list[str]:
    """A tag may itself hold what otherwise divides tags."""
    for tag in (text, text.rstrip(",;")):
        if tag in tagset:
            return [tag]
    parts = [part for part in _BETWEEN_TAGS.split(text) if part]
    return parts if parts and not tagset.lacks(parts) else [text]


def _listed(lexicon: Lexicon) -> str:
    return listed([f"{tag[:30]} ({n:,})" for tag, n in lexicon.strays.items()])
