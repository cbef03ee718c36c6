"""The price of the random share: the default strategy's simulated saving, without it and with it.

    python benchmarks/random_share.py CORPORA

The runs are those of `roi-annotator simulate`, under the 2008 protocol to 16 hours.
"""

import argparse
from pathlib import Path

import numpy as np
from corpora import COLUMNS, FIVE, read

from annotator_app.project.records import Settings
from annotator_app.simulation.design import Design, Pay
from annotator_app.simulation.gold import Gold
from annotator_app.simulation.output.measures import Comparison, Curve
from annotator_app.simulation.run import simulate
from selection import Strategy


def savings(random: list[Curve], *others: list[Curve]) -> np.ndarray:
    return np.array([100 * Comparison(curves, random).saving().value for curves in others])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", nargs="+", choices=COLUMNS, default=FIVE)
    parser.add_argument("--share", type=float, default=Settings.random_share)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    seeds, rows = range(arguments.seeds), []
    print(f"{'percent':12}{'without':>9}{'with':>9}{'price':>9}")
    for name in arguments.corpus:
        pool, test = (
            Gold.of_document(read(arguments.corpora, name, part), [COLUMNS[name]])
            for part in ("train", "test")
        )
        pool, arms = pool.fully_tagged(), []
        for strategy, share in (("random", 0), ("default", 0), ("default", arguments.share)):
            design = Design(random_share=share)
            results = (simulate(pool, test, design, Strategy(strategy), seed) for seed in seeds)
            arms.append([Curve.of(result.curve, Pay.HOUR) for result in results])
        without, with_share = savings(*arms)
        jackknife = [np.diff(savings(*(arm[:s] + arm[s + 1 :] for arm in arms))) for s in seeds]
        rows.append((without, with_share, (len(seeds) - 1) * np.var(jackknife)))
        price = f"{without - with_share:9.1f} ± {np.sqrt(rows[-1][2]):.1f}"
        print(f"{name:12}{without:9.1f}{with_share:9.1f}{price}", flush=True)
    without, with_share, variance = np.mean(rows, axis=0)
    price = f"{without - with_share:9.1f} ± {np.sqrt(variance / len(rows)):.1f}"
    print(f"{'mean':12}{without:9.1f}{with_share:9.1f}{price}")


if __name__ == "__main__":
    main()
