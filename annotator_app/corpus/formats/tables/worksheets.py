"""The cells of a workbook's sheets, as text.

openpyxl finds the sheets and their number formats. The cells are read here, since it spends most of
an import on making objects of them. calamine is quicker still, but gives a cell that holds an error
as empty, and 50% as 0.5.
"""

import io
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Final
from xml.etree.ElementTree import Element, iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_date_format
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse as defused_iterparse

from annotator_app import limits
from annotator_app.corpus.formats.tables.word_table import UNREADABLE

_ROW, _VALUE, _INLINE, _SHARED, _RUN, _TEXT = (
    f"{{{SHEET_MAIN_NS}}}{name}" for name in ("row", "v", "is", "si", "r", "t")
)
_PLAIN_FORMATS: Final = (None, "General", "@", "0")
_LAST_DAY: Final = 2_957_000
"""About the year 9999, where dates end."""
_ADVICE: Final = "Format the column as text, and type it again"


class Worksheets:
    def __init__(self, data: bytes) -> None:
        reader = ExcelReader(io.BytesIO(data), keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        self._archive, self._book = reader.archive, reader.wb
        self._number_format = cache(self._read_number_format)
        self._parts: dict[str, str] = {
            sheet.name: link.target
            for sheet, link in reader.parser.find_sheets()
            if link.target in reader.valid_files and "chartsheet" not in link.Type
        }
        self.titles = list(self._parts)
        shared = reader.package.find(SHARED_STRINGS)
        elements = self._elements(shared.PartName[1:], _SHARED) if shared else ()
        self._strings = list(map(_string, elements))

    def rows(self, title: str) -> Iterator[list[str]]:
        """From the first, with the empty ones, and cut off just past the limit of columns."""
        number = 0
        for row in self._elements(self._parts[title], _ROW):
            previous, number = number, int(float(row.get("r", number + 1)))
            yield from ([] for _ in range(previous + 1, number))
            cells: list[str] = []
            column = 0
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if column <= limits.COLUMNS + 1:
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = self._text(cell)
            yield cells

    def _elements(self, part: str, tag: str) -> Iterator[Element]:
        with self._archive.open(part) as file:
            # Entities are declared before the root, so the slow parser that refuses them can stop.
            next(defused_iterparse(file, events=("start",)))
            file.seek(0)
            for _, element in iterparse(file):
                if element.tag == tag:
                    yield element
                    element.clear()

    def _text(self, cell: Element) -> str:
        """What was typed, as far as the spreadsheet has kept it."""
        if (kind := cell.get("t", "n")) == "inlineStr":
            return "" if (inline := cell.find(_INLINE)) is None else _string(inline)
        if not (value := cell.findtext(_VALUE)):
            return ""
        match kind:
            case "s":
                return self._strings[int(value)]
            case "str":
                return str(unescape(value))
            case "e":
                return f"{UNREADABLE}has become the error {value}. {_ADVICE}"
            case "b":
                value = str(bool(int(value)))
            case "n":
                number = int(value) if value.lstrip("-").isdecimal() else float(value)
                if (number_format := self._number_format(cell.get("s"))) in _PLAIN_FORMATS:
                    return str(number).removesuffix(".0")
                if 0 <= number < _LAST_DAY and is_date_format(number_format):
                    value = str(from_excel(number, self._book.epoch))
        return f"{UNREADABLE}has become a date, a number or a truth value ({value}). {_ADVICE}"

    def _read_number_format(self, style: str | None) -> str | None:
        cell = ReadOnlyCell(SimpleNamespace(parent=self._book), 1, 1, 0, style_id=int(style or 0))
        number_format: str | None = cell.number_format
        return number_format


def _string(element: Element) -> str:
    """Its text, or that of its runs in different fonts; but not a guide to its pronunciation."""
    text = element.findtext(_TEXT) or ""
    for run in element.findall(_RUN):
        text += run.findtext(_TEXT) or ""
    return str(unescape(text))
