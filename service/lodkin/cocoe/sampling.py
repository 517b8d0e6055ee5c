"""How many walks are made, and the means of their measures."""

from collections.abc import Callable

import numpy as np

from lodkin.cocoe.arrays import Reals
from lodkin.cocoe.measures import Values
from lodkin.values.cocoe import Estimate, Method

#: A mean below this is held to the standard error that is allowed at this one.
_SMALL_MEAN = 0.5


def paper_walks(nodes: int, mean_path: float, length: int) -> int:
    """|V| / (k (l + 1)), where k is the mean shortest path cut to a whole number; at least 1.

    >>> paper_walks(28_102, 3.914, 2)
    3122
    """
    return max(nodes // (max(int(mean_path), 1) * (length + 1)), 1)


def sample(
    measure: Callable[[int], Values], method: Method, most_walks: int, nodes: int
) -> tuple[int, dict[tuple[str | None, str], Estimate]]:
    """Measure more and more walks; give their number and the estimates.

    After `min_walks`, it stops when the standard errors are small, at `most_walks`, or when the
    envelopes have cost `envelope_effort` times the graph's `nodes`, which keeps the time linear.
    """
    count = method.min_walks
    values = measure(count)
    while True:
        estimates = {key: found for key, each in values.items() if (found := estimate(each))}
        wanted = most_walks
        if envelope := estimates.get((None, "A")):
            wanted = min(wanted, int(method.envelope_effort * nodes / envelope.value))
        if count >= wanted or all(_is_precise(each, method) for each in estimates.values()):
            return count, estimates
        more = min(count, wanted - count)
        values = {key: np.append(values[key], each) for key, each in measure(more).items()}
        count += more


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
    """An estimate with no more digits than are worth storing."""
    return Estimate(float(f"{value:.5g}"), float(f"{round(error, 9):.2g}"))


def _is_precise(found: Estimate, method: Method) -> bool:
    return found.error <= method.walk_error * max(abs(found.value), _SMALL_MEAN)
