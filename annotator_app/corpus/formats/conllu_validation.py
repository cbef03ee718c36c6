"""What the UD validator would refuse in CoNLL-U that is being written.

That is all of its level 1, the file format, as far as a project can hold it; and of level 2, tags
in UPOS that are not universal and features that are out of order.
Nothing is mended: text goes out as it came in.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Final

from annotator_app.corpus.feats import parse_features, spelt
from annotator_app.corpus.formats.conllu_parser import (
    NOTHING,
    STANDARD,
    fields_of,
    is_word,
    lines_of,
    rows_of,
)
from annotator_app.corpus.layers import Layer
from annotator_app.corpus.sentence import TaggedSentence
from annotator_app.corpus.tags.tagset import load_tagset
from annotator_app.files.text_encoding import BOM
from annotator_app.wording import counted, listed

_LISTED_TAGS: Final = 20
_MAY_HOLD_SPACES: Final = ("FORM", "LEMMA", "MISC")
_SPACE: Final = re.compile(r"\s")
_DOUBLE_SPACE: Final = re.compile(r"\s\s")
_RANGE: Final = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")


class Fault(StrEnum):
    NOT_NFC = "text that is not in Unicode's composed form, NFC"
    REPLACEMENT = "the character U+FFFD, which stands for a lost letter"
    DOUBLE_SPACE = "two spaces in a row in a column"
    OUTER_SPACE = "a space at the start or end of a column"
    INNER_SPACE = "a space in a multiword token, or in a column that allows none"
    EMPTY_COLUMN = "an empty column"
    COLUMNS = "CoNLL-U Plus columns"
    BYTE_ORDER_MARK = "a byte-order mark"
    CARRIAGE_RETURN = "lines that end in a carriage return"
    BLANK_LINES = "other than one empty line after a sentence"
    COMMENT = "a comment among or after the words"
    NUMBERING = "a multiword token or an empty node that is numbered or placed wrongly"


class Validation:
    """Of all the sentences of an export, from a project that annotates `layers`."""

    def __init__(self, layers: Layer | Iterable[Layer]) -> None:
        self._layers = (layers,) if isinstance(layers, Layer) else tuple(layers)
        self._upos: Counter[str] = Counter()
        self._odd_features: Counter[str] = Counter()
        self._counts: Counter[Fault] = Counter()
        self._first: dict[Fault, str] = {}

    def check(self, sentence: TaggedSentence, text: str) -> None:
        """`text` is what the file has for it."""
        fields = fields_of(sentence.conllu)
        lines, rows = lines_of(text.removesuffix("\n")), rows_of(text)
        if "UPOS" in fields:
            at = fields.index("UPOS")
            self._upos.update(row[at] for row in rows if is_word(row))
        if Layer.FEATS in self._layers and "FEATS" in fields:
            written = (row[fields.index("FEATS")] for row in rows if is_word(row))
            self._odd_features.update(filter(_is_odd, written))
        faults = {*_of_text(text), *_of_lines(lines), *_of_columns(rows, fields)}
        if not _is_well_numbered([row[0] for row in rows]):
            faults.add(Fault.NUMBERING)
        for fault in faults:
            self._counts[fault] += 1
            self._first.setdefault(fault, sentence.name)

    def warnings(self) -> Iterator[str]:
        known = {NOTHING, *load_tagset("upos")}
        if strays := [f"{tag} ({n:,})" for tag, n in self._upos.most_common() if tag not in known]:
            way_out = "The source file has them there, so that is where to correct them."
            if Layer.UPOS in self._layers:
                way_out = "Rename or merge them in Edit ▸ Tagset."
            if self._layers == (Layer.UPOS,):
                way_out += (
                    " Or, to have them in XPOS, write JSON Lines "
                    "and make a project of that with --column xpos --existing-tags confirmed."
                )
            yield (
                "The UPOS column has tags that are not universal, which the UD validator refuses: "
                f"{listed(strays, _LISTED_TAGS)}. {way_out}"
            )
        if odd := [f"{feats[:60]} ({n:,})" for feats, n in self._odd_features.most_common()]:
            yield (
                "Some features are written as the source file has them, which is not in the form "
                f"or the order that the UD validator asks for: {listed(odd)}."
            )
        if faults := [
            f"{fault} ({counted(n, 'sentence')}, first in {self._first[fault]})"
            for fault in Fault
            if (n := self._counts[fault])
        ]:
            yield (
                "The text is written unchanged, and fails level 1 of the UD validator. "
                f"It has {'; '.join(faults)}."
            )


@lru_cache(maxsize=2**12)
def _is_odd(feats: str) -> bool:
    return feats != spelt(parse_features(feats))


def _of_text(text: str) -> Iterator[Fault]:
    if not unicodedata.is_normalized("NFC", text):
        yield Fault.NOT_NFC
    if "\ufffd" in text:
        yield Fault.REPLACEMENT
    if text.startswith(BOM) or f"\n{BOM}" in text:
        yield Fault.BYTE_ORDER_MARK
    if "\r" in text:
        yield Fault.CARRIAGE_RETURN


def _of_lines(lines: Sequence[str]) -> Iterator[Fault]:
    if lines[-1] or not all(map(str.strip, lines[:-1])):
        yield Fault.BLANK_LINES
    if "#" in "".join(line[:1] for line in lines).lstrip("#"):
        yield Fault.COMMENT


def _of_columns(rows: Sequence[Sequence[str]], fields: Sequence[str]) -> Iterator[Fault]:
    if fields != STANDARD:
        yield Fault.COLUMNS
    for row in rows:
        if "" in row:
            yield Fault.EMPTY_COLUMN
        if _SPACE.search("".join(row)):
            spaced = ("MISC",) if "-" in row[0] else _MAY_HOLD_SPACES
            for name, value in zip(fields, row, strict=False):
                if name not in spaced and _SPACE.search(value):
                    yield Fault.INNER_SPACE
                elif value != value.strip():
                    yield Fault.OUTER_SPACE
                elif _DOUBLE_SPACE.search(value):
                    yield Fault.DOUBLE_SPACE


def _is_well_numbered(ids: Sequence[str]) -> bool:
    """The words are, or they would not have been imported."""
    word = n_empty_nodes = first = last = 0
    for its_id in ids:
        if its_id.isdigit():
            word, n_empty_nodes = word + 1, 0
        elif span := _RANGE.fullmatch(its_id):
            if not max(word, last) < int(span[1]) <= int(span[2]):
                return False
            first, last = int(span[1]), int(span[2])
        elif its_id != f"{word}.{(n_empty_nodes := n_empty_nodes + 1)}" or word < first:
            return False
    return last <= word
