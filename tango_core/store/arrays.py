"""NumPy's arrays, as the store keeps them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tango_core.accounts.coded import Flags, Numbers

Columns = dict[str, NDArray[Any]]

_WIDTHS = [(dtype, np.iinfo(dtype)) for dtype in ("<u1", "<i1", "<u2", "<i2", "<i4", "<i8")]


def packed(values: Numbers) -> tuple[str, bytes]:
    """In the narrowest type that holds them, since reading the bytes is most of a question's time."""
    low, high = values.min(initial=0), values.max(initial=0)
    dtype = next(dtype for dtype, limits in _WIDTHS if limits.min <= low and high <= limits.max)
    return dtype, values.astype(dtype).tobytes()


def starts_a_run(values: NDArray[Any]) -> Flags:
    starts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def run_starts(values: NDArray[Any]) -> Numbers:
    """Where each run of equal values starts."""
    return starts_a_run(values).nonzero()[0]
