"""Array types, and the one way to number distinct values."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

NONE = -1
"""In an array of places or codes: nothing here."""


def renumber(codes: Ints) -> tuple[Ints, Ints]:
    """The distinct codes in order, and each code's position among them. Codes are not negative."""
    if codes.max(initial=0) > 4 * len(codes) + 20_000:
        return np.unique(codes, return_inverse=True)
    # Counting is several times faster than the sort in `np.unique`.
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[codes]
