"""Commands that tell how a project stands."""

import json
from dataclasses import asdict

import typer

from annotator_app.cli import options
from annotator_app.cli.terminal import warn
from annotator_app.project.store import Store
from annotator_app.project.timing_log import latest_annotator


def status(project: options.Project, as_json: options.Json = False) -> None:
    """Show progress, and the cost model of the annotator who worked last."""
    with Store.open(project) as store:
        from annotator_app.session.plan import Plan
        from annotator_app.session.session import timings_of
        from selection import fit_cost_model

        counts, settings, annotator = store.counts(), store.settings(), latest_annotator(store)
        timings = timings_of(store, annotator) if annotator else []
        n_tags = len(store.tagset())
    cost, plan = fit_cost_model(timings), Plan.of(settings)
    warn([plan.warning] if plan.warning else [])
    names = [strategy.name for strategy in plan.strategies]
    if as_json:
        about = {"column": settings.column, "strategy": names[0], "annotator": annotator}
        rest = {"cost_model": asdict(cost), "study": names if plan.is_study else []}
        print(json.dumps(counts._asdict() | about | rest))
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


def register(app: typer.Typer) -> None:
    app.command("status")(status)
