"""Means with their standard errors."""

import numpy as np

from lodkin.cocoe.arrays import Reals
from lodkin.values.cocoe import Estimate


def estimate(values: Reals) -> Estimate | None:
    """The mean of the defined values, if there are two or more.

    >>> estimate(np.array([1.0, 3.0, np.nan]))
    Estimate(value=2.0, error=1.0)
    """
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return None
    mean = values.sum() / len(values)
    return rounded(mean, np.sqrt(((values - mean) ** 2).sum() / (len(values) - 1) / len(values)))


def rounded(value: float, error: float) -> Estimate:
    """An estimate with only the digits worth storing, and no rounding noise as its error."""
    return Estimate(float(f"{value:.5g}"), float(f"{round(float(error), 9):.2g}"))
