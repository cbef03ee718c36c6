"""Writing one of the log's tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from operator import attrgetter
from pathlib import Path
from typing import Final, NamedTuple

from annotator_app.corpus.formats.tables.spreadsheets import SHEET_WRITERS, Sheet, sheet_format
from annotator_app.errors import Progress, no_progress, part_of, shares
from annotator_app.files.atomic_write import replacing
from annotator_app.project.log.drafts import open_seconds
from annotator_app.project.log.reader import Entry, in_order, read_entries
from annotator_app.project.store import Store
from annotator_app.project.timings import events, timesheet, visits
from annotator_app.project.timings.pseudonyms import pseudonyms_of, without_clues
from annotator_app.project.timings.scope import Scope
from annotator_app.project.timings.timesheet import Pay, Totals, Workday, workdays
from annotator_app.wording import counted, listed

_MISSING_TO_PANDAS: Final = frozenset(
    ("NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None", "NaN", "nan")
)


class Kind(StrEnum):
    VISITS = "visits"
    EVENTS = "events"
    TIMESHEET = "timesheet"

    @property
    def noun(self) -> str:
        """What it has rows for."""
        return "work" if self is Kind.EVENTS else "finished work"


@dataclass(frozen=True, kw_only=True)
class Request:
    kind: Kind = Kind.VISITS
    scope: Scope = field(default_factory=Scope)
    pay: Pay | None = None
    pseudonyms: bool = False
    file_format: str | None = None
    """None goes by the file's extension."""


@dataclass
class Written:
    request: Request
    n_rows: int = 0
    days: Sequence[Workday] = ()
    """Those of a timesheet."""
    warnings: list[str] = field(default_factory=list)

    def summary(self) -> str:
        match self.request.kind:
            case Kind.VISITS:
                return counted(self.n_rows, "visit")
            case Kind.EVENTS:
                return f"{counted(self.n_rows, 'row')} of events"
        totals = Totals.of(self.days, self.request.pay)
        return f"a timesheet of {counted(self.n_rows, 'row')} ({totals.summary()})"


class Overview(NamedTuple):
    """Enough to give the totals of any request without reading the project again."""

    days: list[Workday]
    worked: Mapping[Kind, frozenset[tuple[str, date]]]
    """The annotators and days that have rows."""
    pseudonyms: Mapping[str, str]
    open_seconds: Mapping[str, float]


def read_overview(store: Store, progress: Progress = no_progress) -> Overview:
    entries = read_entries(store, part_of(progress, 0, 0.6))
    days = workdays(store, entries, part_of(progress, 0.6, 1))
    worked = {kind: _worked(kind, entries, days) for kind in Kind}
    return Overview(days, worked, pseudonyms_of(entries), open_seconds(store))


def export_timings(
    store: Store, path: Path, progress: Progress = no_progress, request: Request | None = None
) -> Written:
    written = Written(request := request or Request())
    file_format = sheet_format(path, request.file_format)
    entries = read_entries(store, part_of(progress, 0, 0.2))
    sheet = _sheet(store, entries, written, part_of(progress, 0.2, 1))
    if request.pseudonyms:
        sheet = without_clues(store, sheet)
    doubtful: set[object] = set()

    def tallied() -> Iterator[Sequence[object]]:
        for row in sheet.rows:
            written.n_rows += 1
            doubtful.update(_MISSING_TO_PANDAS.intersection(row))
            yield row

    with replacing(path) as out:
        SHEET_WRITERS[file_format].write(sheet._replace(rows=tallied()), out)
    if doubtful and file_format != "jsonl":
        written.warnings.append(
            f"pandas takes the text {listed(sorted(map(repr, doubtful)))} in this file for a "
            "missing value, unless it is given keep_default_na=False, na_values=['']."
        )
    return written


def _sheet(store: Store, entries: list[Entry], written: Written, progress: Progress) -> Sheet:
    request, kind, scope = written.request, written.request.kind, written.request.scope
    days = workdays(store, entries, progress) if kind is Kind.TIMESHEET else []
    scope.check(_worked(kind, entries, days), kind.noun)
    if request.pseudonyms:  # Sorted again, or ties would tell the order of the real names.
        names = pseudonyms_of(entries)
        for entry in entries:
            entry.annotator = names[entry.annotator]
        entries = in_order(entries)
        days = [replace(day, annotator=names[day.annotator]) for day in days]
        if scope.annotators:
            scope = replace(scope, annotators=tuple(names[name] for name in scope.annotators))

    def is_wanted(item: Entry | Workday) -> bool:
        return scope.has(item.annotator, item.day)

    if kind is Kind.TIMESHEET:
        written.days = sorted(filter(is_wanted, days), key=attrgetter("day", "annotator"))
        rows = timesheet.timesheet_rows(written.days, request.pay)
        return Sheet("Timesheet", timesheet.COLUMNS, rows)
    if kind is Kind.EVENTS:
        rows = events.event_rows(store, entries, is_wanted, progress)
        return Sheet("Events", events.event_columns(store), rows)
    ended = [entry for entry in entries if entry.work and is_wanted(entry)]
    rows = visits.visit_rows(store, (entry for entry, _ in shares(ended, progress)))
    return Sheet("Visits", visits.visit_columns(store), rows)


def _worked(
    kind: Kind, entries: Iterable[Entry], days: Iterable[Workday]
) -> frozenset[tuple[str, date]]:
    if kind is Kind.TIMESHEET:
        return frozenset((day.annotator, day.day) for day in days)
    return frozenset((e.annotator, e.day) for e in entries if e.work or kind is Kind.EVENTS)
