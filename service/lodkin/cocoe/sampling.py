"""How many walks are made, and the means of their measures."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from lodkin.cocoe.arrays import Ids, Reals
from lodkin.cocoe.measures import Meter, Values
from lodkin.cocoe.walks import Walker
from lodkin.values.cocoe import Estimate, Method, Statistics, Visits, WalkSample

#: A mean below this is held to the standard error that is allowed at this one.
_SMALL_MEAN = 0.5


@dataclass(frozen=True)
class Tour:
    """The walks of one heuristic, which may depend on a taxonomy."""

    heuristic: str
    taxonomy: str | None
    walker: Walker
    meter: Meter
    method: Method
    statistics: Statistics
    _walked: list[Ids] = field(default_factory=list)

    def samples(self, setting: tuple[int, int | None]) -> list[WalkSample]:
        """The measures at a length and a radius; with no radius, those of the walk alone."""
        length, radius = setting
        most = paper_walks(self.statistics.nodes, self.statistics.mean_path.value, length)
        count, estimates = self._sample(length, radius, most)
        by_taxonomy: dict[str | None, dict[str, Estimate]] = defaultdict(dict)
        for (taxonomy, name), found in estimates.items():
            by_taxonomy[taxonomy or self.taxonomy][name] = found
        return [
            WalkSample(
                heuristic=self.heuristic,
                length=length,
                radius=radius,
                taxonomy=taxonomy,
                walks=count,
                paper_walks=most,
                measures=dict(sorted(measures.items())),
            )
            for taxonomy, measures in by_taxonomy.items()
        ]

    def _sample(
        self, length: int, radius: int | None, most: int
    ) -> tuple[int, dict[tuple[str | None, str], Estimate]]:
        """Double the walks from `min_walks` on; give their number and the estimates.

        It stops when the standard errors are small, at `most` walks, or when the envelopes add up
        to `envelope_effort` times the graph's nodes, which keeps the time linear.
        """
        method = self.method
        # Seeded by the setting, so that its figures do not depend on the rest of the grid.
        setting = f"{self.heuristic} {self.taxonomy} {length} {radius}"
        random = np.random.default_rng([method.seed, zlib.crc32(setting.encode())])
        count, more = 0, method.min_walks
        values: Values = defaultdict(lambda: np.empty(0))
        while more > 0:
            walks = self.walker.walks(more, length, random)
            self._walked.append(walks.ravel())
            new = self.meter.along(walks) if radius is None else self.meter.around(walks, radius)
            values.update({key: np.append(values[key], each) for key, each in new.items()})
            estimates = {key: found for key, each in values.items() if (found := estimate(each))}
            count += more
            more = min(count, most - count)
            if envelope := estimates.get((None, "A")):
                affordable = method.envelope_effort * self.statistics.nodes / envelope.value
                more = min(more, int(affordable) - count)
            if all(_is_precise(found, method) for found in estimates.values()):
                break
        return count, estimates

    def visits(self) -> Visits:
        """How the visits of all its walks so far are spread over the nodes."""
        counts = np.sort(np.unique_counts(np.concatenate(self._walked)).counts)[::-1]
        ranked = counts[2 ** np.arange(len(counts).bit_length()) - 1] / counts.sum()
        shares = tuple(float(f"{share:.3g}") for share in ranked)
        return Visits(heuristic=self.heuristic, taxonomy=self.taxonomy, shares=shares)


def paper_walks(nodes: int, mean_path: float, length: int) -> int:
    """|V| / (k (l + 1)), where k is the mean shortest path cut to a whole number; at least 1.

    >>> paper_walks(28_102, 3.914, 2)
    3122
    """
    return max(nodes // (max(int(mean_path), 1) * (length + 1)), 1)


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


def _is_precise(found: Estimate, method: Method) -> bool:
    return found.error <= method.walk_error * max(abs(found.value), _SMALL_MEAN)
