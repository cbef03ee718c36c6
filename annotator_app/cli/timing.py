"""The command that exports what was timed."""

import typer

from annotator_app.cli import options
from annotator_app.cli.terminal import progress_bar
from annotator_app.project.store import Store
from annotator_app.project.timing_log import export_timings
from annotator_app.wording import counted


def timings(project: options.Project, out: options.Out) -> None:
    """Write the timing log as CSV, with a row for each visit to a sentence."""
    with Store.open(project) as store, progress_bar("Exporting") as progress:
        n_visits = export_timings(store, out, progress)
    print(f"Wrote {counted(n_visits, 'visit')} to {out}.")


def register(app: typer.Typer) -> None:
    app.command("timings")(timings)
