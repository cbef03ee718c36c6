"""The tagger's accuracy and calibration, from 25 sentences to the whole of train.

    python benchmarks/accuracy.py CORPORA

Each cell is the mean over seeds of what `roi-annotator evaluate --sentences N` gives: accuracy in
percent, and then expected errors over real ones.
"""

import argparse
from pathlib import Path

import numpy as np
from corpora import COLUMNS, read

from annotator_app.cli.research.evaluate import evaluate
from annotator_app.errors import no_progress

SIZES = [25, 100, 400, None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print(
        f"{'sentences':12}" + "".join(f"{size or 'all':>16}" for size in SIZES) + "  all, by seed"
    )
    for name in arguments.corpus:
        training, test = (read(arguments.corpora, name, part) for part in ("train", "test"))
        line = f"{name:12}"
        for size in SIZES:
            runs = [
                evaluate(training, test, COLUMNS[name], size, seed, no_progress)
                for seed in range(arguments.seeds)
            ]
            accuracies = [100 * run.accuracy for run in runs]
            ratio = np.mean([run.expected_errors / run.errors for run in runs])
            line += f"{np.mean(accuracies):10.2f}{ratio:6.2f}"
        print(line, "", *(f"{accuracy:.2f}" for accuracy in accuracies), flush=True)


if __name__ == "__main__":
    main()
