"""Excel workbooks. openpyxl is slow to import, so that waits until one is met."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from typing import Any, Final, TextIO

from annotator_app.corpus import limits, table
from annotator_app.corpus.sentence import Sentence, TaggedSentence
from annotator_app.corpus.source import Source
from annotator_app.corpus.table_layout import Row, is_remark, names_words
from annotator_app.corpus.unpacking import check_unpacked_size
from annotator_app.errors import CancelledError, UserError

CHARACTERS_IN_A_CELL: Final = 32_767
_ROWS_IN_A_SHEET: Final = 1_048_576
_PLAIN_FORMATS: Final = (None, "General", "@", "0")
_ADVICE: Final = "Format the column as text, and type it again"
# A workbook spells what XML cannot hold as _x0001_, and must so spell the _ of such a spelling.
_TO_ESCAPE: Final = re.compile("[\0-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED: Final = re.compile("_x([0-9A-Fa-f]{4})_")


def read(source: Source) -> Iterator[Sentence]:
    """Every sheet that has a header, or else the first that has anything."""
    from openpyxl import load_workbook

    with _plain_errors(source):
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_unpacked_size(source.path, len(source.data), unpacked)
        book = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    with closing(book):
        heads = {s: [row.cells for row in islice(_rows(source, s), 20)] for s in book.worksheets}
        filled = [sheet for sheet, head in heads.items() if any(head)]
        chosen = [sheet for sheet in filled if any(map(names_words, heads[sheet]))] or filled[:1]
        if others := [sheet.title for sheet in filled if sheet not in chosen]:
            source.note(f"has sheets that are not imported: {', '.join(others)}")
        source.found(separator=None)
        yield from table.read(source, (_rows(source, sheet) for sheet in chosen), is_strict=False)


@contextmanager
def _plain_errors(source: Source) -> Iterator[None]:
    """openpyxl raises all manner of things for a damaged file, and warns of what it passes over."""
    try:
        warnings.filterwarnings("ignore", module="openpyxl")
        yield
    except (UserError, CancelledError, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:200].splitlines()[0]
        raise UserError(f"{source.path} is damaged, or is no .xlsx workbook ({cause}).") from error


def _rows(source: Source, sheet: Any) -> Iterator[Row]:
    with _plain_errors(source):
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _ROWS_IN_A_SHEET:
                raise source.error(number, "there are more rows than a sheet can have")
            if number % 500 == 0:
                source.progress(0)
            row = Row.of(number, [_text(cell) for cell in cells[: limits.COLUMNS + 1]])
            is_a_remark = len(row.cells) == 1 and is_remark(row.cells[0])
            yield Row(number, [], row.cells[0]) if is_a_remark else row


def _text(cell: Any) -> str:
    """What was typed, as far as the spreadsheet has kept it."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return f"{table.UNREADABLE}has become the error {value}. {_ADVICE}"
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    if type(value) in (int, float) and cell.number_format in _PLAIN_FORMATS:
        return str(value).removesuffix(".0")
    return f"{table.UNREADABLE}has become a date, a number or a truth value ({value}). {_ADVICE}"


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    widths = dict.fromkeys(range(1, 5), 22)
    write_sheets("Words", table.HEADER, table.rows_by_sentence(sentences), out, widths)


def write_sheets(
    title: str,
    header: Sequence[str],
    groups: Iterable[Sequence[Sequence[object]]],
    out: TextIO,
    widths: Mapping[int, int],
) -> None:
    """A sheet that is full is followed by another, and no group of rows is parted by that.

    Args:
        widths: In characters, by the column's index.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet(f"{title} {len(book.worksheets) + 1}")
        sheet.freeze_panes = "A2"
        for column, width in widths.items():
            sheet.column_dimensions[get_column_letter(column + 1)].width = width
        sheet.append(header)
        return sheet

    def as_text(text: str) -> Any:
        escaped = _TO_ESCAPE.sub(lambda odd: f"_x{ord(odd[0]):04X}_", text)
        if escaped.isalpha():
            return escaped
        # So it is no formula now, and does not turn into one or into a date when it is edited.
        cell = WriteOnlyCell(sheet, escaped)
        cell.data_type, cell.number_format = "s", "@"
        return cell

    def as_cell(value: object) -> Any:
        if isinstance(value, Decimal):
            cell, places = WriteOnlyCell(sheet, value), f"{value:f}".partition(".")[2]
            cell.number_format = f"0.{'0' * len(places)}".removesuffix(".")
            return cell
        if isinstance(value, str):
            return as_text(value) if value else None
        return value

    sheet, n_rows = new_sheet(), 1
    try:
        for rows in groups:
            if n_rows + len(rows) > _ROWS_IN_A_SHEET:
                sheet, n_rows = new_sheet(), 1
            for row in rows:
                sheet.append(list(map(as_cell, row)))
            n_rows += len(rows)
    finally:
        book.save(out.buffer)  # After a fault too, since only this clears its temporary files.
