"""The small tables that a linguist keeps by hand: tagsets and lexicons."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from annotator_app.corpus.formats.tables.formulas import from_cell
from annotator_app.errors import UserError
from annotator_app.files.text_encoding import BOM, decode, line_error, split_lines
from annotator_app.files.unpacking import ZIP, read_bytes

Row = tuple[int, list[str]]
"""Its line, and its cells."""

TITLE_ROWS: Final = 20
"""At most so many stand above a table."""
_CODE_FENCE: Final = re.compile(r"\A\s*```\w*[ \t]*(?=[\r\n])|(?<=[\r\n])```\s*\Z")
_BEFORE_A_SEPARATOR: Final = re.compile(r'("[^"]+"|[^\s,;]+) ?[,;]')
_QUOTED_LINES: Final = re.compile(r'(?<=\t)"[^"\s](?:[^"\t]|"")*+"(?![^\t\n])')


def is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def first_cells_if_csv(text: str) -> list[str]:
    """For text with no tabs, most of whose lines have a comma or a semicolon after one word."""
    lines = [line for line in split_lines(text) if line.strip()]
    cells = [found[1] for found in map(_BEFORE_A_SEPARATOR.match, lines) if found]
    return cells if "\t" not in text and 2 * len(cells) > len(lines) else []


def read_text(path: Path) -> tuple[str, list[str]]:
    """And a warning, if its encoding was guessed."""
    if (data := read_bytes(path)).startswith(ZIP):
        raise UserError(f"{path} is a workbook or another archive. Save it as CSV or text.")
    text, _, warning = decode(data, path, advice="save it as CSV or text, in UTF-8")
    return _CODE_FENCE.sub("", text.lstrip(BOM)), [f"{path.name} {warning}."] if warning else []


def rows_of(text: str, path: Path, *, as_csv: bool) -> Iterator[Row]:
    """Each row that holds something. Unless `as_csv`, tabs divide cells."""
    rows = _csv_rows(text, path) if as_csv else _tab_rows(text)
    return ((line, cells) for line, cells in rows if any(cells))


def _csv_rows(text: str, path: Path) -> Iterator[Row]:
    lines = [line for line in split_lines(text) if line.strip()][:50]
    n_skipped = int(bool(lines) and lines[0].startswith("sep=") and len(lines[0]) == len("sep=,"))
    # Descriptions and examples are full of commas, so it goes by the lines that have each.
    marks = sorted("\t;,", key=f"{''.join(lines)}\t;,".index)  # On a tie, the first that occurs.
    separator = max(marks, key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if line > n_skipped:
                yield line, [from_cell(cell.strip()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise line_error(path, line, 'a quote is out of place. In CSV, " is written """"') from None


def _tab_rows(text: str) -> Iterator[Row]:
    # A line break in a quoted cell is set aside as a null character, which no text has.
    text = _QUOTED_LINES.sub(lambda cell: cell[0].replace("\n", "\0"), "\n".join(split_lines(text)))
    number = 1
    for line in text.split("\n"):
        yield number, list(map(_unquoted, line.replace("\0", "\n").split("\t")))
        number += 1 + line.count("\0")


def _unquoted(cell: str) -> str:
    """Spreadsheets quote cells. No CSV reader will do here, since a lone quote can be a tag."""
    cell = cell.strip()
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
