"""Text in columns: TSV, CSV, CoNLL-2000, and the vertical files of TreeTagger and CWB."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Final, TextIO

from annotator_app import limits
from annotator_app.corpus.formats.sample import sample_lines
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.formats.tables import word_table
from annotator_app.corpus.formats.tables.columns import Row, is_header, is_markup
from annotator_app.corpus.formats.tables.formulas import as_cells
from annotator_app.corpus.sentence import Sentence, TaggedSentence
from annotator_app.files.text_encoding import BOM

_SEPARATORS: Final = "\t;,| "
_DECLARED_SEPARATOR: Final = re.compile(r"sep=(.)\s*")
_WELL_QUOTED: Final = re.compile(r' *"((?:[^"]|"")*+)" *')
_OPEN_CELL: Final = re.compile('"[^"]+')
_SPACED_CELL: Final = re.compile(r"[^ \t]+")


def read(source: Source, separator: str | None = None) -> Iterator[Sentence]:
    sample = sample_lines(source)
    separator = source.options.separator or separator or guess_separator(sample)
    separator = separator or ("," if source.suffix == ".csv" and '","' in source.text else "\t")
    source.record_options(separator=separator)
    split = _quoted_rows if _is_quoted(source, sample, separator) else _literal_rows
    # A stray tab only adds a column. Any other separator may belong to the word.
    return word_table.read(source, [split(source, separator)], is_strict=separator != "\t")


def guess_separator(lines: Sequence[str]) -> str | None:
    """The one that gives a header, or else the same number of cells in most lines."""
    if declared := lines and _DECLARED_SEPARATOR.fullmatch(lines[0]):
        return declared[1]
    if separator := separator_of_header(lines, _SEPARATORS):
        return separator
    if 5 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    shares = {separator: _usual_width(lines, separator)[1] for separator in _SEPARATORS}
    regular = (separator for separator, share in shares.items() if share > 0.7)
    likeliest = max(_SEPARATORS, key=lambda separator: _n_tagged(lines, separator))
    return next(regular, likeliest if _n_tagged(lines, likeliest) > 1 else None)


def separator_of_header(lines: Sequence[str], separators: str) -> str | None:
    """Prose and titles can have the same names, but no rows of their own length after them."""
    for separator in separators:
        rows = [_loose_cells(line, separator) for line in lines[:40]]
        for at, cells in enumerate(rows[:20]):
            is_terse = separator != " " and all(" " not in cell.strip() for cell in cells)
            fewest = 2 if is_terse else len(cells)
            n_alike = sum(fewest <= len(row) <= len(cells) for row in rows[at + 1 :])
            is_regular = separator == "\t" or n_alike > 0.5 * len(rows[at + 1 :])
            if is_regular and is_header(cells):
                return separator
    return None


def _n_tagged(lines: Sequence[str], separator: str) -> int:
    """In a list of words, as opposed to a few words that hold the separator."""
    rows = (_loose_cells(line, separator) for line in lines if line[0] != separator)
    tags = [cells[-1] for cells in rows if len(cells) > 1 and any(map(str.isalpha, cells[-1]))]
    are_no_words = 2 * sum(not (tag.isalpha() and tag[1:].islower()) for tag in tags) > len(tags)
    return len(tags) if are_no_words or 2 * len(set(tags)) < len(tags) else 0


def _loose_cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return _SPACED_CELL.findall(line)
    if line.count('"') % 2:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _usual_width(lines: Sequence[str], separator: str) -> tuple[int, float]:
    """The commonest number of cells above one, and the share of lines that have it."""
    widths = Counter(n for line in lines if (n := len(_loose_cells(line, separator))) > 1)
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(len(lines), 1)


def _is_quoted(source: Source, sample: Sequence[str], separator: str) -> bool:
    """Whether quotation marks enclose cells, as a spreadsheet writes them, or are words."""
    if separator == " " or '"' not in source.text:
        return False
    width, _ = _usual_width(sample, separator)
    is_needed = has_bare_quote = is_ragged = is_cut = False
    for _, line in source.lines():
        if '"' in line and not is_markup(line):
            cells = line.split(separator, limits.COLUMNS)
            is_ragged |= len(cells) != width
            is_cut |= len(cells) != width and bool(_OPEN_CELL.fullmatch(cells[0]))
            for cell in cells:
                if quoted := _WELL_QUOTED.fullmatch(cell):
                    is_needed |= (
                        '"' in quoted[1] or "," in quoted[1] or line.count('"') >= 2 * width
                    )
                else:
                    has_bare_quote |= '"' in cell
    has_header = separator_of_header(sample, separator) is not None
    if has_bare_quote:  # Or the separator, or a line break, stands inside a quoted cell.
        return is_ragged and (separator != "\t" or has_header or is_cut)
    return is_needed or has_header or separator != "\t"


def _literal_rows(source: Source, separator: str) -> Iterator[Row]:
    for number, line in source.lines():
        if is_markup(line):
            yield Row(number, [], line.strip())
        elif separator == " ":
            cells = islice(_SPACED_CELL.finditer(line), limits.COLUMNS + 1)
            yield Row.of(number, [cell[0] for cell in cells])
        else:
            yield Row.of(number, line.split(separator, limits.COLUMNS))


def _quoted_rows(source: Source, separator: str) -> Iterator[Row]:
    consumed: list[int] = []

    def lines() -> Iterator[str]:
        for number, line in source.lines():
            consumed.append(number)
            if len(consumed) == 1 and is_markup(line):
                line = '"{}"'.format(line.replace('"', '""'))
            yield line.rstrip(" ") + "\n"

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            is_only_markup = len(cells) == 1 and is_markup(cells[0])
            yield (
                Row(consumed[0], [], cells[0].strip())
                if is_only_markup
                else Row.of(consumed[0], cells)
            )
            consumed.clear()
    except csv.Error as error:
        fault = f"a quoted cell does not end as it should ({error}). Is a quotation mark unpaired?"
        raise source.error(consumed[0], fault) from None


def write_csv(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    out.write(BOM)  # Without it, Excel takes the file for a legacy code page.
    _write(sentences, out, ",", "\r\n")


def write_tsv(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    _write(sentences, out, "\t", "\n")


def _write(sentences: Iterable[TaggedSentence], out: TextIO, separator: str, end: str) -> None:
    writer = csv.writer(out, delimiter=separator, lineterminator=end)
    header, groups = word_table.as_table(sentences)
    writer.writerow(header)
    for rows in groups:
        writer.writerows(map(as_cells, rows))
