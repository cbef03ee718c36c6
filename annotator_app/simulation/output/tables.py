"""An experiment's CSV files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from annotator_app.corpus.formats.tables.formulas import as_cells
from annotator_app.files.atomic_write import replacing
from annotator_app.simulation.grid import Results
from annotator_app.simulation.output.measures import Estimate
from annotator_app.simulation.output.results import Point, Served
from annotator_app.simulation.output.summary import Standing, Summary


def write_tables(folder: Path, results: Results, summary: Summary) -> None:
    runs = [(label, seed, run) for label in results for seed, run in enumerate(results[label])]
    _write(
        folder / "curves.csv",
        ("strategy", "seed", *Point._fields),
        ((label, seed, *point) for label, seed, run in runs for point in run.curve),
    )
    _write(
        folder / "served.csv",
        ("strategy", "seed", *Served._fields),
        ((label, seed, *served) for label, seed, run in runs for served in run.served),
    )
    rows = [dict(_cells(label, standing)) for label, standing in summary.standings.items()]
    _write(folder / "summary.csv", list(rows[0]), (row.values() for row in rows))
    _write(
        folder / "reduction.csv",
        ("strategy", "accuracy", "reduction", "reduction_se"),
        (
            (label, level, *reduction)
            for label, standing in summary.standings.items()
            for level, reduction in standing.reductions.items()
        ),
    )


def _cells(label: str, standing: Standing) -> Iterator[tuple[str, object]]:
    yield "strategy", label
    yield "seeds", len(standing.curves)
    yield from _with_error("accuracy", standing.accuracy)
    yield from _with_error("auc", standing.auc)
    yield from _with_error("auc_gain", standing.auc_gain)
    yield from _with_error("saving", standing.saving)
    yield "saving_is_ceiling", int(standing.saving_is_ceiling) if standing.saving else None
    yield from _with_error("peak_reduction", standing.peak)
    yield "peak_accuracy", standing.peak_accuracy


def _with_error(name: str, estimate: Estimate | None) -> Iterable[tuple[str, object]]:
    return zip((name, f"{name}_se"), estimate or (None, None), strict=True)


def _write(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as out:
        writer = csv.writer(out)
        writer.writerow(header)
        for row in rows:
            writer.writerow(as_cells(round(v, 6) if isinstance(v, float) else v for v in row))
