"""The array types that the kernels are compiled for."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Keys = NDArray[np.uint64]
Floats = NDArray[np.float32]

NO_TAG: Final = -1


class Weights(NamedTuple):
    """Compressed rows: feature f has `values[starts[f]:starts[f + 1]]`, for as many `labels`.

    A frequent feature has a *full* row, with every label in order, which adds as one vector. Any
    other has weights only for the labels it was seen with, so memory follows the training data
    and not features times tags.
    """

    starts: Offsets
    labels: Ids
    values: Floats


def checked_tags(tags: ArrayLike, n_words: int, n_tags: int) -> Ids:
    """A copy of `tags` that is safe to hand to a kernel, which checks no bounds."""
    given = np.asarray(tags)
    if given.shape != (n_words,):
        raise ValueError(f"expected one tag for each of {n_words} words, got shape {given.shape}")
    if n_words and given.dtype.kind not in "iu":
        raise ValueError(f"tags must be integers, not {given.dtype}")
    if n_words and not NO_TAG <= given.min() <= given.max() < n_tags:
        raise ValueError(f"tags must be NO_TAG or from 0 to {n_tags - 1}")
    return given.astype(np.int32)
