"""A linguist's list of words and the tags, features, lemmas and glosses that they take."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Final, NamedTuple
from unicodedata import normalize

from annotator_app.corpus.feats import split_tag
from annotator_app.corpus.layers import NONE, Layer, fault_of_value, tidied
from annotator_app.corpus.sentence import Analysis
from annotator_app.corpus.tags.lexicon_columns import LexiconColumns, find_columns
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
    layered: Mapping[str, Sequence[Analysis]] | None = None

    @property
    def analyses(self) -> Mapping[str, Sequence[Analysis]]:
        """By word. Each has a value for each layer that it was read for, or None.

        A tag may be one that a positional tagset allows but does not yet list.
        """
        if self.layered is not None:
            return self.layered
        return {word: [(tag,) for tag in tags] for word, tags in self.entries.items()}

    def summary(self) -> str:
        summary = f"The lexicon {self.name} has {counted(len(self.entries), 'word')}."
        if self.title:
            summary += f" “{self.title[:40]}” was taken for a title."
        if self.strays:
            summary += f" Left out, as not in the tagset: {_listed(self)}."
        return " ".join([summary, *self.warnings])


def read_lexicon(path: Path, tagset: Tagset) -> Lexicon:
    """A row has a word and then its tags. A word may have several rows."""
    rows, warnings = _rows(path)
    tags_of = _tag_reader(tagset)
    above, table = _table(rows, lambda cells: any(map(tagset.allows, tags_of(cells))), tagset)
    entries: dict[str, list[str]] = {}
    strays: Counter[str] = Counter()
    for line, (word, *cells) in table:
        if not word or not (tags := tags_of(cells)):
            raise line_error(path, line, "a row needs a word and, in the next column, its tags")
        for tag in tags:
            if not tagset.allows(tag):
                strays[tag] += 1
            elif tag not in entries.setdefault(word, []):
                entries[word].append(tag)
    title = " ".join(above[0][1]).strip() if above else ""
    lexicon = Lexicon(path.name, entries, dict(strays.most_common()), title, warnings)
    if not entries:
        others = f" Its tags are {_listed(lexicon)}." if strays else ""
        raise UserError(f"{path} has no word with a tag of this project's tagset.{others}")
    return lexicon


def read_layered_lexicon(
    path: Path, layers: Sequence[Layer], tagsets: Mapping[Layer, Tagset]
) -> Lexicon:
    """A row has a word and an analysis of it, or a word and its tags as for `read_lexicon`.

    `tagsets` has one for each layer of tags among `layers`.
    """
    tagsets = {layer: tagsets[layer] for layer in layers if layer.has_tagset}
    if len(layers) == len(tagsets) == 1:
        return read_lexicon(path, tagsets[layers[0]])
    rows, warnings = _rows(path)
    columns = find_columns(rows, layers, tagsets)
    given = [layer for layer in layers if layer in columns.places]
    has_features = any(split_tag(cell)[1] for _, cells in columns.rows for cell in cells)
    if tagsets and len(given) < 2 and set(given) <= set(tagsets) and not has_features:
        return _read_tags_alone(path, layers, {k: tagsets[k] for k in given or tagsets})
    analyses, strays = _analyses(path, columns, layers, tagsets)
    entries = {
        word: list(dict.fromkeys(first for first, *_ in each if first))
        for word, each in analyses.items()
    }
    title = " ".join(columns.above[0][1]).strip() if columns.above else ""
    lexicon = Lexicon(path.name, entries, dict(strays.most_common()), title, warnings, analyses)
    if not analyses:
        headings = ", ".join(["word", *layers])
        advice = f"Its tags are {_listed(lexicon)}" if strays else f"Head its columns {headings}"
        raise UserError(f"{path} has no word with a value for this project. {advice}.")
    return lexicon


def _read_tags_alone(
    path: Path, layers: Sequence[Layer], tagsets: Mapping[Layer, Tagset]
) -> Lexicon:
    """For the layer whose tagset suits it best."""
    read = {}
    for layer, tagset in tagsets.items():
        with suppress(UserError):
            read[layer] = read_lexicon(path, tagset)
    best = max(read or tagsets, key=lambda layer: len(read[layer].entries) if read else 0)
    lexicon = read.get(best) or read_lexicon(path, tagsets[best])  # Which says what is wrong.
    return lexicon._replace(
        layered={
            word: [tuple(tag if layer is best else None for layer in layers) for tag in tags]
            for word, tags in lexicon.entries.items()
        }
    )


def _analyses(
    path: Path, columns: LexiconColumns, layers: Sequence[Layer], tagsets: Mapping[Layer, Tagset]
) -> tuple[dict[str, list[Analysis]], Counter[str]]:
    """By word. And the tags that the tagsets lack, whose analyses are left out."""
    readers = {layer: _tag_reader(tagset) for layer, tagset in tagsets.items()}
    found: dict[str, dict[Analysis, None]] = {}
    strays: Counter[str] = Counter()
    for line, cells in columns.rows:
        if not (word := "".join(cells[columns.word : columns.word + 1])):
            raise line_error(path, line, "a row needs a word")
        given = {layer: "".join(cells[at : at + 1]) for layer, at in columns.places.items()}
        choices: dict[Layer, Sequence[str | None]] = {}
        for layer, tags_of in readers.items():
            if (cell := given.get(layer, "")) not in ("", NONE):
                tag, feats = (cell, None) if cell in tagsets[layer] else split_tag(cell)
                given[Layer.FEATS] = given.get(Layer.FEATS) or feats or ""
                tags = tags_of([tag])
                choices[layer] = [tag for tag in tags if tagsets[layer].allows(tag)]
                strays.update(tag for tag in tags if tag not in choices[layer])
        for layer in layers:
            if not layer.has_tagset and (value := tidied(layer, given.get(layer, ""))):
                if fault := fault_of_value(layer, value):
                    raise line_error(path, line, fault)
                choices[layer] = [value]
        for analysis in product(*(choices.get(layer, [None]) for layer in layers)):
            if any(analysis):
                found.setdefault(word, {})[analysis] = None
    return {word: list(analyses) for word, analyses in found.items()}, strays


def _rows(path: Path) -> tuple[list[Row], list[str]]:
    """And any warnings."""
    text, warnings = read_text(path)
    rows = list(rows_of(text, path, as_csv=is_csv(path) or bool(first_cells_if_csv(text))))
    if all(len(cells) == 1 for _, cells in rows):
        rows = [(line, cells[0].split(" ")) for line, cells in rows]
    return rows, warnings


def _tag_reader(tagset: Tagset) -> Callable[[Sequence[str]], list[str]]:
    """It finds the tags in some cells, in whatever case they are."""
    spellings = Counter(map(_folded, tagset))
    by_spelling = {_folded(tag): tag for tag in tagset if spellings[_folded(tag)] == 1}

    def tags_of(cells: Sequence[str]) -> list[str]:
        tags = [tag for cell in cells for part in cell.split() for tag in _tags_in(part, tagset)]
        # Beside a tag that is spelt right, a word such as "part" is more likely a gloss.
        is_exact = any(map(tagset.allows, tags))
        return tags if is_exact else [by_spelling.get(_folded(tag), tag) for tag in tags]

    return tags_of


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
    return any(tagset.allows(tag) for last in after_the_word[-1:] for tag in _tags_in(last, tagset))


def _tags_in(text: str, tagset: Tagset) -> list[str]:
    """A tag may itself hold what otherwise divides tags."""
    for tag in (text, text.rstrip(",;")):
        if tagset.allows(tag):
            return [tag]
    parts = [part for part in _BETWEEN_TAGS.split(text) if part]
    return parts if parts and all(map(tagset.allows, parts)) else [text]


def _listed(lexicon: Lexicon) -> str:
    return listed([f"{tag[:30]} ({n:,})" for tag, n in lexicon.strays.items()])
