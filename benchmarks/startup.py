"""How long `--version` and each `--help` take, from the launch of the process to its end.

    python benchmarks/startup.py [EXECUTABLE]

The default is the `roi-annotator` beside this Python. Each is run once before it is timed, so that
Python has its bytecode, as it does after `pip install`.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_SECONDS = 0.3
N_RUNS = 11


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    beside = Path(sys.executable).with_name("roi-annotator")
    parser.add_argument("executable", type=Path, nargs="?", default=beside)
    executable = parser.parse_args().executable
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}

    def seconds(arguments: str, cache: str) -> float:
        command, variables = (
            [executable, *arguments.split()],
            environment | {"XDG_CACHE_HOME": cache},
        )
        started = time.perf_counter()
        subprocess.run(command, env=variables, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    def report(name: str, times: list[float]) -> None:
        median = statistics.median(times)
        verdict = "within" if median < TARGET_SECONDS else "MISSES"
        print(f"{name:32}{median:6.3f}{max(times):7.3f}  {verdict} {TARGET_SECONDS}", flush=True)

    listing = subprocess.check_output([executable, "--help"], text=True).split("Commands:")[1]
    helps = [f"{name} --help" for name in re.findall(r"^  (\S+)", listing, re.MULTILINE)]
    print(f"{os.cpu_count()} cores, {N_RUNS} runs\n{'seconds':32}median    max")
    with tempfile.TemporaryDirectory() as cache:
        for arguments in ("--version", "--help", *helps):
            report(arguments, [seconds(arguments, cache) for _ in range(N_RUNS + 1)][1:])
        if sys.platform == "linux":  # Only there can the cache be moved.
            firsts = [seconds("simulate --help", f"{cache}/{run}") for run in range(N_RUNS)]
            report("simulate --help, the first time", firsts)


if __name__ == "__main__":
    main()
