"""The headline figures, into which the grid of measures is condensed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean

from lodkin.cocoe.sampling import rounded
from lodkin.values.cocoe import FAMILIES, Estimate, Method, WalkSample

#: Each headline is the mean of these measures or earlier headlines.
FORMULAS: dict[str, Sequence[str]] = {
    "complexity": ["complexity"],
    "start-end-coherence": "EH",
    "cumulative-coherence": "FGIJ",
    "coherence": ["start-end-coherence", "cumulative-coherence"],
    "top-entropy": "KM",
    "specific-entropy": "LN",
    "entropy": ["top-entropy", "specific-entropy"],
}


def headlines(
    samples: Sequence[WalkSample], method: Method
) -> tuple[dict[str, Estimate], dict[str, tuple[Estimate | None, ...]]]:
    """Each headline over the whole grid, and each family's for every heuristic and length.

    Envelopes count at the largest radius only, since at radius 0 they repeat the walk. Within
    a setting the errors are added, as if fully correlated, so the standard errors are on the
    high side. Whatever is undefined is left out of a mean.
    """
    radii = (None, max(method.envelope_radii))
    settings = [
        _formulas(s for s in samples if (s.heuristic, s.length) == setting and s.radius in radii)
        for setting in product(method.heuristics, method.walk_lengths)
    ]
    overall = {}
    for name in FORMULAS:
        if found := [setting[name] for setting in settings if name in setting]:
            error = math.hypot(*(each.error for each in found)) / len(found)
            overall[name] = rounded(fmean(each.value for each in found), error)
    return overall, {name: tuple(setting.get(name) for setting in settings) for name in FAMILIES}


def _formulas(samples: Iterable[WalkSample]) -> dict[str, Estimate]:
    measured = defaultdict(list)
    for sample in samples:
        for name, estimate in sample.measures.items():
            measured[name].append(estimate)
    known = {name: _mean(estimates) for name, estimates in measured.items()}
    for name, terms in FORMULAS.items():
        if found := [known[term] for term in terms if term in known]:
            known[name] = _mean(found)
    return known


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    return rounded(fmean(each.value for each in estimates), fmean(each.error for each in estimates))
