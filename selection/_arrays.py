"""Array types."""

import numpy as np
from numpy.typing import NDArray

Tags = NDArray[np.int32]
Indices = NDArray[np.int64]
Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]
