"""Arithmetic on rows of scores, which are padded to whole lanes."""

import numpy as np

from tagger._arrays import Floats
from tagger._compiler import step
from tagger._lanes import LANES, each, load, store


@step
def copy_row(source: Floats, target: Floats) -> None:
    for at in range(0, len(target), LANES):
        store(target, at, load(source, at))


@step
def add_full_row(source: Floats, start: int, target: Floats) -> None:
    for at in range(0, len(target), LANES):
        store(target, at, load(target, at) + load(source, start + at))


@step
def add_four_rows(source: Floats, start: int, scales: Floats, target: Floats) -> None:
    """Those that follow one another in memory from `start`, each times its scale."""
    a, b, c, d = each(scales[0]), each(scales[1]), each(scales[2]), each(scales[3])
    width = len(target)
    for at in range(0, width, LANES):
        front = a * load(source, start + at) + b * load(source, start + at + width)
        back = c * load(source, start + at + 2 * width) + d * load(source, start + at + 3 * width)
        store(target, at, load(target, at) + (front + back))


@step
def move_row(
    values: Floats, start: int, rate: np.float32, kept: np.float32, slopes: Floats
) -> None:
    """One step down a gradient, of a row of which the share `kept` is kept."""
    for at in range(0, len(slopes), LANES):
        moved = each(kept) * load(values, start + at) - each(rate) * load(slopes, at)
        store(values, start + at, moved)
