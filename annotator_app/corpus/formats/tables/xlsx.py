"""Excel workbooks. openpyxl is slow to import, so that waits until one is met."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import islice
from pathlib import Path
from tempfile import gettempdir
from typing import Any, Final, TextIO

from annotator_app.corpus.formats.sample import Sample
from annotator_app.corpus.formats.source import Source
from annotator_app.corpus.formats.tables import word_table
from annotator_app.corpus.formats.tables.columns import Row, is_markup, names_words
from annotator_app.corpus.sentence import Sentence, TaggedSentence
from annotator_app.errors import CancelledError, UserError, file_errors
from annotator_app.files.unpacking import ZIP, check_unpacked_size

CHARACTERS_IN_A_CELL: Final = 32_767
_ROWS_IN_A_SHEET: Final = 1_048_576
# A workbook spells what XML cannot hold as _x0001_, and must so spell the _ of such a spelling.
_TO_ESCAPE: Final = re.compile("[\0-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def detect(sample: Sample) -> bool:
    data = sample.source.data
    return data.startswith(ZIP) and (sample.source.suffix == ".xlsx" or b"xl/workbook" in data)


def read(source: Source) -> Iterator[Sentence]:
    """Every sheet that has a header, or else the first that has anything."""
    from annotator_app.corpus.formats.tables.worksheets import Worksheets

    with _plain_errors(source):
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_unpacked_size(source.path, len(source.data), unpacked)
        book = Worksheets(source.data)
    heads = {t: [r.cells for r in islice(_rows(source, book.rows(t)), 20)] for t in book.titles}
    filled = [title for title, head in heads.items() if any(head)]
    chosen = [title for title in filled if any(map(names_words, heads[title]))] or filled[:1]
    if others := [title for title in filled if title not in chosen]:
        source.note(f"has sheets that are not imported: {', '.join(others)}")
    source.record_options(separator=None)
    yield from word_table.read(
        source, (_rows(source, book.rows(t)) for t in chosen), is_strict=False
    )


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


def _rows(source: Source, sheet: Iterable[list[str]]) -> Iterator[Row]:
    with _plain_errors(source):
        for number, cells in enumerate(sheet, 1):
            if number > _ROWS_IN_A_SHEET:
                raise source.error(number, "there are more rows than a sheet can have")
            if number % 500 == 0:
                source.progress(0)
            row = Row.of(number, cells)
            is_only_markup = len(row.cells) == 1 and is_markup(row.cells[0])
            yield Row(number, [], row.cells[0]) if is_only_markup else row


def write(sentences: Iterable[TaggedSentence], out: TextIO) -> None:
    header, groups = word_table.as_table(sentences)
    widths = {n: 60 if name == "feats" else 22 for n, name in enumerate(header) if n}
    write_sheets("Words", header, groups, out, widths)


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
    from openpyxl.writer.excel import ExcelWriter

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

    try:
        with file_errors("write a temporary file in", Path(gettempdir())):
            sheet, n_rows = new_sheet(), 1
            for rows in groups:
                if n_rows + len(rows) > _ROWS_IN_A_SHEET:
                    sheet, n_rows = new_sheet(), 1
                for row in rows:
                    sheet.append(list(map(as_cell, row)))
                n_rows += len(rows)
            for sheet in book.worksheets:
                sheet.close()
        # Workbook.save leaves its archive open after a fault, to fail again when it is collected.
        with zipfile.ZipFile(out.buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    except BaseException:
        for sheet in book.worksheets:
            _discard(sheet)
        raise


def _discard(sheet: Any) -> None:
    """openpyxl has no way to give up a sheet. Its streams and its temporary file would stay."""
    for stream in filter(None, (sheet._rows, sheet._writer)):
        with suppress(Exception):  # The first fault is the one to report.
            stream.close()
    if sheet._writer:
        Path(sheet._writer.out).unlink(missing_ok=True)
