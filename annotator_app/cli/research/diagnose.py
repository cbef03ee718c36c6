"""`diagnose`: fitting an examination to the data at hand, and reporting it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final

import numpy as np

from annotator_app.cli.research.gold_files import layers_for, read_pool, read_pool_and_test
from annotator_app.cli.research.simulate import percent, strategy_named
from annotator_app.cli.terminal import print_table, progress_bar, warn
from annotator_app.corpus.layers import Layer, column_for
from annotator_app.errors import UserError
from annotator_app.simulation.design import Paper
from annotator_app.simulation.diagnosis import TOP, Diagnosis, Examination
from annotator_app.simulation.gold import Gold
from annotator_app.simulation.output.measures import Estimate
from annotator_app.simulation.timing import TIMING_MODELS
from annotator_app.simulation.workers import Workers
from annotator_app.wording import counted
from selection import BENEFITS

_SIZES: Final = (25, 100)
_HELD_OUT_SHARE: Final = 5


def examine(
    data: Path,
    test: Path | None,
    column: Layer | None,
    timing: Paper,
    benefits: Sequence[str] | None,
    sizes: Sequence[int] | None,
    n_candidates: int,
) -> tuple[Examination, list[int]]:
    """With the sizes of training set to try. The default ones are dropped if they do not fit."""
    names = list(benefits or (BENEFITS.names_of(kind)[0] for kind in BENEFITS.values()))
    for name in names:
        strategy_named(f"{name}/ehc")
    layers = [column_for(layers_for([data, test or data], [column] if column else []))]
    if not layers[0].has_tagset:
        raise UserError(f"diagnose works on a layer of tags, upos or xpos, and not on {layers[0]}.")
    pool, held_out = (
        read_pool_and_test(data, test, layers) if test else _hold_out(read_pool(data, layers))
    )
    fitting = sorted(set(sizes or [s for s in _SIZES if s + TOP <= len(pool)] or _SIZES[:1]))
    if (room := len(pool) - fitting[-1]) < TOP:
        raise UserError(
            f"{data} has {counted(len(pool), 'tagged sentence')} besides the test set: too few to "
            f"train on {fitting[-1]:,} and try {TOP} more."
        )
    if room < n_candidates:
        warn([f"There are sentences for only {room:,} candidates."])
    examination = Examination(
        pool, held_out, TIMING_MODELS[timing], list(dict.fromkeys(names)), min(n_candidates, room)
    )
    return examination, fitting


def _hold_out(gold: Gold) -> tuple[Gold, Gold]:
    order = np.random.default_rng(0).permutation(len(gold)).tolist()
    n_held_out = len(gold) // _HELD_OUT_SHARE
    return gold.select(order[n_held_out:]), gold.select(order[:n_held_out])


def report(
    examination: Examination, sizes: Sequence[int], n_seeds: int, workers: Workers, *, as_json: bool
) -> None:
    with progress_bar("Retraining with each candidate") as progress:
        diagnoses = examination.diagnose(sizes, n_seeds, workers, progress)
    n_candidates, n_words = examination.n_candidates, examination.test.text.n_words
    if as_json:
        extent = {"candidates": n_candidates, "seeds": n_seeds, "test_words": n_words}
        print(json.dumps(extent | {"points": [_plain(vars(d)) for d in diagnoses]}))
        return
    print(
        f"{n_candidates:,} candidates, {counted(n_seeds, 'seed')}, {n_words:,} test words, "
        "simulated times. Means ± one standard error.\n"
    )
    print_table(_rows(diagnoses))
    print("ROI is at its best where the correlation is near 0, and R² and POMAS are high.")


def _rows(diagnoses: Sequence[Diagnosis]) -> list[list[str]]:
    benefits = diagnoses[0].pomas
    return [
        ["Training sentences", *(f"{d.sentences:,}" for d in diagnoses)],
        ["Accuracy, %", *(percent(d.accuracy) for d in diagnoses)],
        ["Correlation of true cost and benefit", *(_ratio(d.correlation) for d in diagnoses)],
        ["R² through the origin, cost", *(_ratio(d.cost_r2) for d in diagnoses)],
        ["R² through the origin, benefit"],
        *([f"  {b}", *(_ratio(d.benefit_r2[b]) for d in diagnoses)] for b in benefits),
        [f"POMAS of the top {TOP}, %"],
        *(
            [f"  {b}", *(percent(d.pomas[b], 0) or "undefined" for d in diagnoses)]
            for b in benefits
        ),
    ]


def _ratio(estimate: Estimate | None) -> str:
    if estimate is None:
        return "undefined"
    return f"{estimate.value:.2f}" + ("" if estimate.error is None else f" ± {estimate.error:.2f}")


def _plain(value: object) -> object:
    if isinstance(value, Estimate):
        return {"mean": value.value, "se": value.error}
    return {k: _plain(v) for k, v in value.items()} if isinstance(value, Mapping) else value
