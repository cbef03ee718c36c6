"""The command that exports what was timed."""

from datetime import datetime
from typing import Annotated

import typer

from annotator_app.annotator_names import normal_name
from annotator_app.cli import options
from annotator_app.cli.terminal import print_table, progress_bar, warn
from annotator_app.corpus.formats.tables.spreadsheets import SHEET_WRITERS
from annotator_app.errors import UserError
from annotator_app.project.log.drafts import open_seconds
from annotator_app.project.store import Store
from annotator_app.project.timings.exporting import Kind, Request, Written, export_timings
from annotator_app.project.timings.scope import Period, Scope, parse_day
from annotator_app.project.timings.timesheet import Pay, Totals, Unit, still_open


def timings(
    project: options.Project,
    out: options.Out,
    kind: Annotated[
        Kind,
        typer.Option(help="A row for each visit, each change, or each annotator and day."),
    ] = Kind.VISITS,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help=f"{', '.join(SHEET_WRITERS)}. By OUT's extension otherwise."),
    ] = None,
    annotator: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this one. Repeat it for more.")
    ] = None,
    first: Annotated[
        str | None,
        typer.Option("--from", metavar="YYYY-MM-DD", help="The first day, where they worked."),
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="YYYY-MM-DD", help="The last day, included.")
    ] = None,
    period: Annotated[
        Period | None, typer.Option(help="In place of --from and --to. Weeks begin on Monday.")
    ] = None,
    pseudonyms: Annotated[
        bool, typer.Option("--pseudonyms", help="In place of names, the same in every export.")
    ] = False,
    rate: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="For a timesheet: what one unit earns.")
    ] = None,
    pay: Annotated[Unit | None, typer.Option(help="The unit of --rate. [default: hour]")] = None,
) -> None:
    """Write the timing log, its raw events, or a timesheet. For Excel, write .xlsx.

    \b
    Examples:
      roi-annotator timings work.roi visits.csv
      roi-annotator timings work.roi pay.xlsx --kind timesheet --period last-week --rate 18.50
      roi-annotator timings work.roi pay.csv --kind timesheet --pay word --rate 0.02
      roi-annotator timings work.roi a.csv --annotator A --from 2026-03-01 --to 2026-03-31
      roi-annotator timings work.roi events.jsonl --kind events --pseudonyms
    """
    if kind is not Kind.TIMESHEET and (pay or rate is not None):
        raise UserError("Only a timesheet has pay: add --kind timesheet.")
    if pay and rate is None:
        raise UserError(f"Say with --rate what each {pay} earns.")
    if period and (first, last) != (None, None):
        raise UserError("Give either --period, or --from and --to.")
    days = (
        period.days(datetime.now().astimezone().date())
        if period
        else [None if day is None else parse_day(day) for day in (first, last)]
    )
    request = Request(
        kind=kind,
        scope=Scope(tuple(map(normal_name, annotator)) if annotator else None, *days),
        pay=None if rate is None else Pay.parse(rate, pay or Unit.HOUR),
        pseudonyms=pseudonyms,
        file_format=file_format,
    )
    with Store.open(project) as store, progress_bar("Exporting") as progress:
        written = export_timings(store, out, progress, request)
        remark = still_open(open_seconds(store), request.scope)
    warn(written.warnings)
    if written.days:
        _print_totals(written)
    print(f"Wrote {written.summary()} to {out}.")
    if kind is Kind.TIMESHEET and remark:
        print(remark)


def _print_totals(written: Written) -> None:
    pay = written.request.pay
    rows = [["Annotator", "Hours", "Sentences", "Words", "Pay" if pay else ""]]
    for name in sorted({day.annotator for day in written.days}):
        own = [day for day in written.days if day.annotator == name]
        rows.append([name, *Totals.of(own, pay).figures()])
    print_table(rows)


def register(app: typer.Typer) -> None:
    app.command("timings")(timings)
