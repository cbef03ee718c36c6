"""The simulated saving of the default strategy and of nmlp/ehc, under both protocols.

    python benchmarks/savings.py CORPORA OUT

It runs `roi-annotator simulate` into folders of OUT, and reuses the runs that are there.
"""

import argparse
import csv
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from corpora import COLUMNS, FIVE

from annotator_app.simulation.design import Pay
from annotator_app.simulation.output.measures import Curve
from annotator_app.simulation.output.results import Point

STRATEGIES = ["default", "nmlp/ehc"]
PROTOCOLS = {
    "2008": ["--hours", "16"],
    "2015": ["--protocol", "no-wait", "--annotators", "20", "--hours", "20", "--slowdown", "1000"],
}


def simulate(corpora: Path, name: str, part: str, out: Path, options: list[str]) -> None:
    files = [corpora / name / f"{which}.conllu" for which in ("train", part)]
    strategies = [f"--strategy={strategy}" for strategy in ("random", *STRATEGIES)]
    command = [sys.executable, "-m", "annotator_app", "simulate", *files, "--out", out]
    command += ["--column", COLUMNS[name], *strategies, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def hours_to_reach(out: Path, strategy: str, accuracy: float) -> str:
    points = defaultdict(list)
    for row in rows(out / "curves.csv"):
        if row["strategy"] == strategy:
            points[row["seed"]].append(Point(*(float(row[name]) for name in Point._fields)))
    curves = [Curve.of(of_seed, Pay.HOUR) for of_seed in points.values()]
    more = "over " * any(curve.best[-1] < accuracy for curve in curves)
    return f"{more}{np.mean([curve.cost_to_reach(accuracy) for curve in curves]):.1f} h"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--corpus", nargs="+", choices=COLUMNS, default=FIVE)
    parser.add_argument("--protocol", nargs="+", choices=PROTOCOLS, default=list(PROTOCOLS))
    parser.add_argument("--part", default="test", help="what accuracy is measured on")
    parser.add_argument("--seeds", default="5")
    arguments = parser.parse_args()
    for protocol in arguments.protocol:
        print(f"\n{protocol:12}" + "".join(f"{name:>16}{'AUC gain':>16}" for name in STRATEGIES))
        savings = defaultdict(list)
        for name in arguments.corpus:
            out = arguments.out / f"{name}-{arguments.part}-{protocol}"
            options = [*PROTOCOLS[protocol], "--seeds", arguments.seeds]
            simulate(arguments.corpora, name, arguments.part, out, options)
            line = f"{name:12}"
            for row in rows(out / "summary.csv")[1:]:
                savings[row["strategy"]].append(100 * float(row["saving"]))
                for measure, digits in (("saving", 1), ("auc_gain", 2)):
                    value, error = (100 * float(row[measure + end]) for end in ("", "_se"))
                    line += f"{value:.{digits}f} ± {error:.{digits}f}".rjust(16)
            if (name, protocol) == ("en_ewt", "2008"):
                hours = (f"{s} {hours_to_reach(out, s, 0.9)}" for s in ("random", *STRATEGIES))
                line += f"   to 90%: {', '.join(hours)}"
            print(line, flush=True)
        print(f"{'mean':12}" + "".join(f"{np.mean(savings[s]):9.1f}{'':23}" for s in STRATEGIES))


if __name__ == "__main__":
    main()
