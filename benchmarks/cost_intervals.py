"""How often the dashboard's 95% intervals hold a simulated annotator's true α, β and γ.

    python benchmarks/cost_intervals.py

Sentences have 18 words on average, of which about a fifth are corrected.
"""

from dataclasses import astuple

import numpy as np

from annotator_app.simulation.design import Paper
from annotator_app.simulation.timing import TIMING_MODELS
from selection import CostModel, Timing, estimate_costs

N_RUNS = 200
NOISE = 0.35


def holds(random: np.random.Generator, n: int, timing: str) -> np.ndarray:
    lengths = np.ceil(random.gamma(2.5, 7, n)).astype(int)
    corrections = random.binomial(lengths, random.beta(2, 8, n))
    if timing == "2015":
        paper = TIMING_MODELS[Paper.OF_2015]
        true, seconds = astuple(paper)[:3], paper.seconds(lengths, corrections, random.random(n))
    else:
        true = astuple(CostModel()) * random.lognormal(0, 0.4, 3)
        luck = random.lognormal(-(NOISE**2) / 2, NOISE, n)
        seconds = CostModel(*true).seconds(lengths, corrections) * luck
    estimate = estimate_costs(list(map(Timing, lengths, corrections, seconds)))
    return np.less_equal(astuple(estimate.low), true) & np.less_equal(true, astuple(estimate.high))


def main() -> None:
    random = np.random.default_rng(2026)
    print(f"{'noise':14}{'sentences':>10}{'α':>7}{'β':>7}{'γ':>7}")
    for timing in ("proportional", "2015"):
        for n in (20, 100, 300):
            shares = np.mean([holds(random, n, timing) for _ in range(N_RUNS)], axis=0)
            print(f"{timing:14}{n:10}" + "".join(f"{share:7.0%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
