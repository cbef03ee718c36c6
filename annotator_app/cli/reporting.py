"""Commands that tell how a project stands."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator_app.cli import options
from annotator_app.cli.terminal import progress_bar, warn
from annotator_app.corpus.reading import joined
from annotator_app.errors import UserError
from annotator_app.insight.terms import Terms
from annotator_app.project.gold_file import gold_name, replace_gold_file
from annotator_app.project.store import Store
from annotator_app.project.timing_log import latest_annotator

if TYPE_CHECKING:
    from annotator_app.insight.survey import Survey


def status(
    project: options.Project,
    as_json: options.Json = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Train no tagger: leave out accuracy and the forecast.")
    ] = False,
) -> None:
    """Show progress, accuracy, the forecast, and the cost model of whoever worked last."""
    with Store.open(project) as store, progress_bar("Measuring") as progress:
        from annotator_app.insight.summary import summary
        from annotator_app.insight.survey import Depth, survey
        from annotator_app.session.plan import Plan
        from annotator_app.session.session import timings_of
        from selection import fit_cost_model

        counts, settings, annotator = store.counts(), store.settings(), latest_annotator(store)
        timings = timings_of(store, annotator) if annotator else []
        n_tags = len(store.tagset())
        found = survey(store, progress, Depth.LOG if quick else Depth.TODAY)
    cost, plan = fit_cost_model(timings), Plan.of(settings)
    warn([plan.warning] if plan.warning else [])
    names = [strategy.name for strategy in plan.strategies]
    if as_json:
        about = {"column": settings.column, "strategy": names[0], "annotator": annotator}
        rest = {"cost_model": asdict(cost), "study": names if plan.is_study else []}
        print(json.dumps(counts._asdict() | about | rest | summary(found, Terms.of(settings))))
        return
    basis = f"learnt from {annotator}'s times" if timings else "the prior; nothing is timed yet"
    print(f"Sentences   {counts.sentences:,} ({counts.tokens:,} words)")
    print(f"Confirmed   {counts.confirmed:,} ({counts.confirmed / counts.sentences:.1%})")
    print(f"Skipped     {counts.skipped:,}")
    if counts.excluded:
        print(f"Excluded    {counts.excluded:,}")
    print(f"Tags        {n_tags:,}, in the {settings.column} column")
    print(f"Order       {'a study of ' * plan.is_study}{' and '.join(names)}")
    print(
        f"Cost        {cost.alpha:.2f} s a sentence + {cost.beta:.2f} s a word "
        f"+ {cost.gamma:.2f} s a correction ({basis})"
    )
    effort = found.everyone.effort
    print(f"Time        {_time(effort.hours, effort.words_an_hour, effort.corrections_a_word)}")
    for label, text in () if quick else _outlook(found):
        print(f"{label:12}{text}")


def _time(hours: float, words_an_hour: float | None, corrections: float | None) -> str:
    from annotator_app.insight.phrases import duration

    speed = [f"{words_an_hour:,.0f} words an hour"] if words_an_hour else []
    rate = [] if corrections is None else [f"{corrections:.3f} corrections a word"]
    return ", ".join([duration(hours), *speed, *rate])


def _outlook(found: "Survey") -> Iterator[tuple[str, str]]:
    from annotator_app.insight.phrases import duration, money, percent, span
    from annotator_app.insight.sections.headlines import why_no_accuracy, why_no_forecast

    today = found.accuracy.today if found.accuracy else None
    if today and (rest := today.on_pool) and (whole := found.corpus_accuracy):
        yield "Accuracy", f"{percent(rest.value)} on the untagged words ({span(rest, percent)})"
        yield "", f"{percent(whole.value)} of the whole corpus, if those are auto-tagged today"
    else:
        yield "Accuracy", why_no_accuracy(found)
    if found.gold and today and (test := today.on_gold):
        yield "Test file", f"{percent(test.value)} on {found.gold.name} ({span(test, percent)})"
    if forecast := found.everyone.forecast:
        hours, rate = forecast.hours, found.settings.hourly_rate
        price = f", costing {money(rate * hours.value)}" if rate else ""
        to_finish = f"{duration(hours.value)} to check the rest ({span(hours, duration)})"
        yield "Forecast", to_finish + price
    else:
        yield "Forecast", why_no_forecast(found, found.everyone)


def report(
    project: options.Project,
    out: options.Out,
    rate: Annotated[float | None, typer.Option(help="The pay for an hour.")] = None,
    error_worth: Annotated[
        float | None, typer.Option(help="What one wrong tag fewer is worth, in the same money.")
    ] = None,
    target: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="The accuracy to reach.")
    ] = None,
    pseudonyms: Annotated[
        bool, typer.Option("--pseudonyms", help="Number the annotators, and name none.")
    ] = False,
) -> None:
    """Write the dashboard as one self-contained web page.

    The rate, the worth and the target are those set in the dashboard, if not given.
    """
    with Store.open(project) as store, progress_bar("Measuring") as progress:
        from annotator_app.insight.report import check_destination, write_report
        from annotator_app.insight.survey import survey

        terms = Terms.of(store.settings()).amended(rate, error_worth, target)
        check_destination(out)
        found = survey(store, progress)
    found = found.with_pseudonyms() if pseudonyms else found
    write_report(out, found, terms, datetime.now().astimezone())
    print(f"Wrote the report to {out}.")


def gold(
    project: options.Project,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A tagged corpus to attach.")
    ] = None,
    detach: Annotated[bool, typer.Option("--detach", help="Remove the attached one.")] = False,
    file_format: options.Format = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    header: options.Header = None,
    columns: options.Columns = None,
) -> None:
    """Attach a test file, which is scored and never trained on.

    With no FILE, say which is attached.
    """
    if file and detach:
        raise UserError("Give a file to attach, or --detach, but not both.")
    with Store.open(project) as store:
        old = gold_name(store)
        if file:
            from annotator_app.insight.gold import attach

            layout = options.layout_of(store.settings().column, separator, header, columns, None)
            documents = options.read([file], file_format, encoding, layout)
            warn(attach(store, joined(documents, file.name)))
            print(f"Attached {file.name} as the test file{f', in place of {old}' if old else ''}.")
        elif old and detach:
            replace_gold_file(store, None)
            print(f"Detached {old}.")
        else:
            print(f"The test file is {old}." if old else "No test file is attached.")


def register(app: typer.Typer) -> None:
    app.command("status")(status)
    app.command("report")(report)
    app.command("gold")(gold)
