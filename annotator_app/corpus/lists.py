"""The small tables that a linguist keeps by hand: tagsets and lexicons."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from annotator_app.corpus.decoding import BOM, decode, line_error, split_lines
from annotator_app.corpus.formulas import from_cell
from annotator_app.corpus.unpacking import ZIP, read_bytes
from annotator_app.errors import UserError


def is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def read_text(path: Path) -> str:
    advice = "Save it as CSV or text, in UTF-8"
    if (data := read_bytes(path)).startswith(ZIP):
        raise UserError(f"{path} is a workbook or another archive. {advice}.")
    return decode(data, path, advice=advice).text


def rows_of(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with its line. In all but a .csv file, tabs divide cells."""
    text = text.lstrip(BOM)
    rows = _csv_rows(text, path) if is_csv(path) else _tab_rows(text)
    return ((line, cells) for line, cells in rows if any(cells))


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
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


def _tab_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(split_lines(text), 1):
        yield number, list(map(_unquoted, line.split("\t")))


def _unquoted(cell: str) -> str:
    """Spreadsheets quote cells. No CSV reader will do here, since a lone quote can be a tag."""
    cell = cell.strip()
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
