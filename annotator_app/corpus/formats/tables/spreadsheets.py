"""A table of figures and text, for a spreadsheet or a program, in each of three formats."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Final, NamedTuple, TextIO

from annotator_app.corpus.formats import jsonl
from annotator_app.corpus.formats.tables import xlsx
from annotator_app.corpus.formats.tables.formulas import as_cells
from annotator_app.errors import UserError

_WIDE_COLUMNS: Final = ("_at", "_id", "_tags", "annotator")


class JsonText(str):
    """A cell holds it as text, and JSON Lines as the value that it spells."""


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    """Of text, numbers, dates, and None for an empty cell."""


def _write_csv(sheet: Sheet, out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(sheet.columns)
    for row in sheet.rows:
        writer.writerow(f"{v:f}" if isinstance(v, Decimal) else v for v in as_cells(row))


def _write_jsonl(sheet: Sheet, out: TextIO) -> None:
    for row in sheet.rows:
        out.write(jsonl.as_line(dict(zip(sheet.columns, map(_as_json, row), strict=True))))


def _as_json(value: object) -> object:
    match value:
        case JsonText():
            return json.loads(value)
        case Decimal():
            return float(value)  # Which prints as the same digits, up to fifteen of them.
        case date():
            return value.isoformat()
        case float() if not math.isfinite(value):
            return None
    return None if value == "" else value


def _write_xlsx(sheet: Sheet, out: TextIO) -> None:
    def whole(row: Sequence[object]) -> Sequence[object]:
        for column, value in zip(sheet.columns, row, strict=True):
            if isinstance(value, str) and len(value) > xlsx.CHARACTERS_IN_A_CELL:
                raise UserError(
                    f"A value of {column} has {len(value):,} characters, and a workbook's cell "
                    f"holds {xlsx.CHARACTERS_IN_A_CELL:,}. Write .csv or .jsonl instead."
                )
        return row

    widths = {
        n: 30 if column.endswith(_WIDE_COLUMNS) else max(len(column) + 2, 12)
        for n, column in enumerate(sheet.columns)
    }
    xlsx.write_sheets(sheet.title, sheet.columns, ([whole(row)] for row in sheet.rows), out, widths)


class SheetWriter(NamedTuple):
    title: str
    write: Callable[[Sheet, TextIO], None]


SHEET_WRITERS: Final[Mapping[str, SheetWriter]] = {
    "csv": SheetWriter("CSV", _write_csv),
    "xlsx": SheetWriter("Excel workbook", _write_xlsx),
    "jsonl": SheetWriter("JSON Lines", _write_jsonl),
}
"""By the format's name, which is also its extension."""


def sheet_format(path: Path, file_format: str | None) -> str:
    name = path.suffix.lower().removeprefix(".") if file_format is None else file_format
    if name in SHEET_WRITERS:
        return name
    if file_format is None:
        choices = " or ".join(f".{name}" for name in SHEET_WRITERS)
        raise UserError(f"Cannot write {path}: this table is written as {choices}.")
    raise UserError(f"Cannot write the format {name!r}: choose from {', '.join(SHEET_WRITERS)}.")
