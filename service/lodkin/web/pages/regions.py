"""The map's geometry and names: which points form a field, and what to call it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lodkin.topics.words import words

Points = NDArray[np.floating]

_MAX_REGIONS = 10
_NUDGES = 80
#: True of any dataset, but said by some publishers far more than by others.
_BLAND = frozenset(
    words("data dataset datasets metadata linked open lod lodcloud diagram rdf sparql endpoint")
    + words("format vocab deref mappings license published http https www com org gov net")
)


def regions(points: Points) -> list[int]:
    """The number of each point's region, by Ward's clustering.

    >>> regions(np.array([[0, 0], [9, 9], [0, 1]]))
    [0, 1, 0]
    """
    from scipy.cluster.hierarchy import fcluster, ward

    if len(points) < 2:
        return [0] * len(points)
    count = min(_MAX_REGIONS, round(1.3 * len(points) ** 0.5))
    return [int(region) - 1 for region in fcluster(ward(points), count, "maxclust")]


def nearest(points: Points, others: Points) -> list[int]:
    """For each of `others`, the index of the nearest of `points`."""
    from scipy.spatial import KDTree

    return list(map(int, np.atleast_1d(KDTree(points).query(others)[1])))


def nudged(points: Points, distance: float) -> Points:
    """The points, pushed apart until hardly any two are nearer than `distance`.

    >>> first, second = nudged(np.zeros((2, 2)), 10)
    >>> round(np.linalg.norm(first - second))
    10
    """
    from scipy.spatial import KDTree

    points = points + np.random.default_rng(0).normal(0, 0.01, points.shape)
    for _ in range(_NUDGES):
        first, second = KDTree(points).query_pairs(distance, output_type="ndarray").T
        apart = points[first] - points[second]
        push = apart * (distance / np.linalg.norm(apart, axis=1, keepdims=True) - 1) / 2
        np.add.at(points, first, push)
        np.add.at(points, second, -push)
    return points


def names(texts: Sequence[str], regions: Sequence[int]) -> dict[int, str]:
    """For each region, two words that are common in its texts and rare in the others.

    >>> names(["wild birds", "sea birds", "sea ports", "sea ferries and ports"], [0, 0, 1, 1])
    {0: 'birds', 1: 'ports, sea'}
    """
    inside: dict[int, Counter[str]] = {region: Counter() for region in sorted(regions)}
    # A series, whose titles differ only in a year or a number, counts once.
    wordings = (frozenset(words(text.lower())) - _BLAND for text in texts)
    for wording, region in dict.fromkeys(zip(wordings, regions, strict=True)):
        inside[region].update(sorted(wording))
    anywhere: Counter[str] = sum(inside.values(), Counter())
    named = {}
    for region, counts in inside.items():
        merit = Counter({word: n**2 / anywhere[word] for word, n in counts.items() if n > 1})
        best = [word for word, _ in merit.most_common(5)]
        # The second must not be another form of the first.
        others = [word for word in best if word[:4] != best[0][:4]]
        named[region] = ", ".join(best[:1] + others[:1])
    return named
