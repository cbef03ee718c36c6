"""How long five seeds of one single-model strategy take, to 16 simulated hours on wsj.

    python benchmarks/simulation.py CORPORA

The whole command is timed, from the launch of the process to the last plot.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_SECONDS = 60


def seconds_to_simulate(corpus: Path, *options: str) -> float:
    files = [corpus / "train.conllu", corpus / "test.conllu"]
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "annotator_app", "simulate", *files, "--out", out]
        started = time.perf_counter()
        subprocess.run([*command, "--column=xpos", *options], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("benefits", nargs="*", default=["nmlp", "lc", "ate", "mce", "nse"])
    arguments = parser.parse_args()
    corpus = arguments.corpora / "wsj"
    seconds_to_simulate(corpus, "--strategy=mce/ehc", "--seeds=1", "--hours=1")  # To compile.
    print(f"{os.cpu_count()} cores")
    for benefit in arguments.benefits:
        seconds = seconds_to_simulate(
            corpus, f"--strategy={benefit}/ehc", "--seeds=5", "--hours=16"
        )
        verdict = "within" if seconds < TARGET_SECONDS else "MISSES"
        print(f"{benefit + '/ehc':12}{seconds:6.1f} s  {verdict} {TARGET_SECONDS}", flush=True)


if __name__ == "__main__":
    main()
