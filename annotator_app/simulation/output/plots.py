"""The two plots of the papers: accuracy against cost, and cost reduction against accuracy."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any, Final

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from annotator_app.errors import file_errors
from annotator_app.simulation.output.measures import Estimate, Numbers, mean_of
from annotator_app.simulation.output.summary import BASELINE, Summary

_Styles = Mapping[str, Mapping[str, Any]]

_SETTINGS: Final[dict[Any, Any]] = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.alpha": 0.3,
    "legend.frameon": False,
    "svg.hashsalt": "the same ids every time",
    "text.parse_math": False,
}
_COLOURS: Final = matplotlib.color_sequences["tab10"]
_MARKERS: Final = "osD^vP*Xh<>"
_DASHES: Final = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
_ACCURACY_TICKS: Final = (20, 40, 50, 60, 70, 80, 85, 90, 92, 94, 95, 96, 97, 98, 99)
_DEEPEST_LOSS: Final = -0.5
"""A strategy can cost many times what random does, and would flatten all the others."""


def draw_plots(folder: Path, summary: Summary, title: str) -> None:
    styles = _styles(summary.standings)
    with matplotlib.rc_context(_SETTINGS):
        for name, draw in (("cost-benefit", _cost_benefit), ("cost-reduction", _cost_reduction)):
            figure = Figure(figsize=(8, 4.5), layout="constrained")
            axes = figure.subplots()
            axes.set_title(title, loc="left", fontsize="medium")
            draw(axes, summary, styles)
            if axes.get_legend_handles_labels()[0]:
                figure.legend(loc="outside right upper", handlelength=3.5)
            for path in (folder / f"{name}.png", folder / f"{name}.svg"):
                with file_errors("write", path):
                    figure.savefig(path, dpi=130, metadata={"Date": None})


def _styles(labels: Iterable[str]) -> _Styles:
    """A colour and a marker for each benefit, and a dash for each cost."""
    parts = {label: label.partition("/") for label in labels if label != BASELINE}
    benefits = dict.fromkeys(benefit for benefit, _, _ in parts.values())
    costs = dict.fromkeys(cost for _, _, cost in parts.values())
    looks = dict(zip(benefits, zip(cycle(_COLOURS), cycle(_MARKERS)), strict=False))
    dashes = dict(zip(costs, cycle(_DASHES), strict=False))
    styles: dict[str, dict[str, Any]] = {BASELINE: {"color": "black"}}
    for label, (benefit, _, cost) in parts.items():
        colour, marker = looks[benefit]
        styles[label] = {"color": colour, "marker": marker, "linestyle": dashes[cost]}
    return styles


def _cost_benefit(axes: Axes, summary: Summary, styles: _Styles) -> None:
    standings = summary.standings
    start = min(max(c.cost[0] for s in standings.values() for c in s.curves), summary.budget)
    costs = np.geomspace(start, summary.budget, 120)
    for label, standing in standings.items():
        by_seed = np.array([np.interp(costs, c.cost, c.accuracy) for c in standing.curves])
        _line(axes, costs, map(mean_of, by_seed.T), label, styles[label])
    axes.set(xlabel=f"Simulated {summary.unit}, on a log scale", ylabel="Accuracy", xscale="log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _cost_reduction(axes: Axes, summary: Summary, styles: _Styles) -> None:
    axes.set(
        xlabel="Accuracy, on a log scale of errors",
        ylabel=f"Simulated reduction in {summary.unit} against random",
    )
    reductions = {label: s.reductions for label, s in summary.standings.items() if s.reductions}
    if not reductions:
        note = f"This needs runs of {BASELINE} and of another strategy that gain in accuracy."
        axes.text(0.5, 0.5, note, ha="center")
        axes.set_axis_off()
        return
    axes.axhline(0, label=BASELINE, linewidth=1, **styles[BASELINE])
    for label, by_level in reductions.items():
        _line(axes, np.array(list(by_level)), by_level.values(), label, styles[label])
    axes.set_ylim(bottom=max(axes.get_ylim()[0], _DEEPEST_LOSS))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _stretch_high_accuracies(axes)


def _stretch_high_accuracies(axes: Axes) -> None:
    """Halving the errors is the same distance anywhere, so the costly last points get room."""
    axes.set_xscale(
        "function", functions=(lambda a: -np.log(1.01 - a), lambda x: 1.01 - np.exp(-x))
    )
    low, high = axes.dataLim.intervalx
    axes.set_xlim(low - 0.002, high + 0.001)
    if len(ticks := [p / 100 for p in _ACCURACY_TICKS if low <= p / 100 <= high]) > 2:
        axes.set_xticks(ticks)
    axes.xaxis.set_major_formatter(lambda accuracy, _: f"{100 * accuracy:.4g}%")


def _line(
    axes: Axes, x: Numbers, estimates: Iterable[Estimate], label: str, style: Mapping[str, Any]
) -> None:
    """With a band of one standard error."""
    y, errors = np.array([(value, error or 0) for value, error in estimates]).T
    axes.plot(x, y, label=label, linewidth=1.3, markersize=4, markevery=0.15, **style)
    axes.fill_between(x, y - errors, y + errors, color=style["color"], alpha=0.12, linewidth=0)
