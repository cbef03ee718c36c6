"""Eight numbers at a time, as one machine register.

A row of scores is some tens of numbers long. The compiler's own vectoriser does such a row
mostly one number at a time, so kernels pad rows to whole lanes and say what they mean. These
definitions give the meaning; `_lowering` gives the instructions.
"""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import Floats

LANES: Final = 8
Lanes = Floats


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def load(array: Floats, at: int) -> Lanes:
    return array[at : at + LANES].copy()


def store(array: Floats, at: int, lanes: Lanes) -> None:
    array[at : at + LANES] = lanes


def each(number: float | np.float32) -> Lanes:
    return np.full(LANES, number, np.float32)


def greater_of(first: Lanes, second: Lanes) -> Lanes:
    return np.maximum(first, second)


def highest(lanes: Lanes) -> np.float32:
    return np.float32(lanes.max())


def total(lanes: Lanes) -> np.float32:
    return np.float32(lanes.sum())


def prefetch(array: NDArray[Any], at: int | np.integer) -> None:
    """Start to fetch an entry from memory. Waiting for it is most of what a kernel does."""
