"""Whether the dashboard's accuracy interval and forecast hold, for a simulated annotator.

    python benchmarks/forecast.py CORPORA

Each run annotates a corpus's train file through the window's own session, in the 2008 paper's
batches and with the default random share. At 100, 200 and 300 sentences it is surveyed as for the
dashboard. The truth is the accuracy of the project's export on the words that nobody has tagged.
The first runs then go on to the end of the pool, to see what the rest really takes.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from corpora import COLUMNS, FIVE, read

from annotator_app.analytics.survey import Depth, survey
from annotator_app.project.records import Settings
from annotator_app.project.store import Store
from annotator_app.session.learning.encoded_project import encode_project
from annotator_app.simulation.design import Design, Paper
from annotator_app.simulation.gold import Gold
from annotator_app.simulation.run import Run
from selection import Strategy
from tagger import NO_TAG, TrainingOptions, train

SIZES = (100, 200, 300)
FORECAST_AT = 200
LOOK_AHEAD_TO = 600
Measures = dict[str, list[float]]


def true_errors(store: Store, pool: Gold) -> tuple[int, int]:
    """And the untagged words that they are among."""
    project = encode_project(store)
    options, names = TrainingOptions(seed=store.settings().seed), project.tagset.names
    model = train(project.text, project.tags, len(names), options, tag_names=names)
    wrong = model.decode(project.text, project.tags).tags != pool.encoded(project.tagset)
    return int(wrong.sum()), int((project.tags == NO_TAG).sum())


def play(pool: Gold, timing: Paper, seed: int, to_the_end: bool, measures: Measures) -> None:
    design = Design(timing=timing, hours=np.inf, random_share=Settings.random_share)
    with Store.in_memory() as store:
        run = Run(store, pool, pool, design, Strategy(), seed)
        for size in SIZES:
            seconds = run.work_until(size)
            found, (errors, words) = survey(store, depth=Depth.TODAY), true_errors(store, pool)
            estimate, truth = found.accuracy.today.on_pool, 1 - errors / words
            measures[f"held {size}"].append(estimate.low <= truth <= estimate.high)
            margin = max(estimate.high - estimate.value, estimate.value - estimate.low)
            measures[f"margin {size}"].append(100 * margin)
            measures[f"miss {size}"].append(100 * abs(estimate.value - truth))
            if size == FORECAST_AT:
                forecast, spent = found.everyone.forecast, seconds
        if not to_the_end:
            return
        hours = (run.work_until(LOOK_AHEAD_TO) - spent) / 3600
        reached = 1 - true_errors(store, pool)[0] / pool.text.n_words
        measures["target"].append(forecast.hours_to_corpus_accuracy(reached).value / hours - 1)
        hours = (run.work_until(len(pool)) - spent) / 3600
        measures["rest"].append(forecast.hours.value / hours - 1)
        measures["rest held"].append(forecast.hours.low <= hours <= forecast.hours.high)


def line(name: str, measures: Measures) -> str:
    def count(key: str) -> str:
        return f"{sum(measures[key])}/{len(measures[key])}"

    def extent(key: str) -> str:
        return f"{min(measures[key]):+.1%} to {max(measures[key]):+.1%}" if measures[key] else ""

    held = "".join(f"{count(f'held {size}'):>9}" for size in SIZES)
    last = f"{max(measures['margin 300']):9.1f}{np.mean(measures['miss 300']):9.2f}"
    return f"{name:14}{held}{last}{extent('rest'):>20}{count('rest held'):>8}{extent('target'):>20}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", nargs="+", choices=COLUMNS, default=FIVE)
    parser.add_argument("--timing", nargs="+", type=Paper, default=list(Paper))
    parser.add_argument("--seeds", type=int, default=6, help="for each corpus and timing")
    parser.add_argument("--to-the-end", type=int, default=2, help="of those, how many finish")
    arguments = parser.parse_args()
    for timing in arguments.timing:
        held = "".join(f"{f'held {size}':>9}" for size in SIZES)
        print(f"\n{timing:14}{held}{'widest ±':>9}{'miss':>9}", end="")
        print(f"{'hours for the rest':>20}{'held':>8}{'hours to a target':>20}")
        overall: Measures = defaultdict(list)
        for name in arguments.corpus:
            pool = Gold.of_document(read(arguments.corpora, name, "train"), [COLUMNS[name]])
            measures: Measures = defaultdict(list)
            for n in range(arguments.seeds):
                seed = int(timing) * 100 + n  # So that the two timings are independent runs.
                play(pool.fully_tagged(), timing, seed, n < arguments.to_the_end, measures)
            for key, values in measures.items():
                overall[key] += values
            print(line(name, measures), flush=True)
        print(line("all", overall), flush=True)


if __name__ == "__main__":
    main()
