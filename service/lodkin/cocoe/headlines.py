"""The headline figures, into which the grid of measures is condensed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import fmean

from lodkin.cocoe.estimates import rounded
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
    """Each headline over the whole grid, and each family's for every heuristic and length."""
    settings, overall = _by_setting(samples, method), means(samples, method)
    return (
        {name: overall[name] for name in FORMULAS if name in overall},
        {name: tuple(setting.get(name) for setting in settings) for name in FAMILIES},
    )


def means(samples: Sequence[WalkSample], method: Method) -> dict[str, Estimate]:
    """Each measure and headline, as a mean over the heuristics and lengths that define it.

    Envelopes count at the largest radius only, since at radius 0 they repeat the walk. Within
    a setting the errors are added, as if fully correlated, so they are on the high side.
    """
    return {
        name: rounded(
            fmean(each.value for each in found),
            math.hypot(*(each.error for each in found)) / len(found),
        )
        for name, found in _gathered(_by_setting(samples, method)).items()
    }


def _by_setting(samples: Sequence[WalkSample], method: Method) -> list[dict[str, Estimate]]:
    widest = [sample for sample in samples if sample.radius in (None, max(method.envelope_radii))]
    return [
        _formulas(each.measures for each in widest if (each.heuristic, each.length) == setting)
        for setting in product(method.heuristics, method.walk_lengths)
    ]


def _formulas(measured: Iterable[dict[str, Estimate]]) -> dict[str, Estimate]:
    known = {name: _mean(estimates) for name, estimates in _gathered(measured).items()}
    for name, terms in FORMULAS.items():
        if found := [known[term] for term in terms if term in known]:
            known[name] = _mean(found)
    return known


def _gathered(tables: Iterable[dict[str, Estimate]]) -> dict[str, list[Estimate]]:
    gathered = defaultdict(list)
    for table in tables:
        for name, estimate in table.items():
            gathered[name].append(estimate)
    return gathered


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    return rounded(fmean(each.value for each in estimates), fmean(each.error for each in estimates))
