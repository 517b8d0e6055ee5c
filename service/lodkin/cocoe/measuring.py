"""CoCoE from end to end: a dataset's triples in, its measures over the grid of settings out."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from lodkin.cocoe.arrays import NONE, Ids
from lodkin.cocoe.collecting import Triples
from lodkin.cocoe.headlines import headlines
from lodkin.cocoe.landscape import Landscape, survey
from lodkin.cocoe.measures import Measure, Meter, Values
from lodkin.cocoe.paths import count_components, path_lengths
from lodkin.cocoe.sampling import paper_walks, rounded, sample
from lodkin.cocoe.walks import Walker, walker
from lodkin.settings.cocoe import CocoeSettings
from lodkin.values.cocoe import Cocoe, Estimate, Method, Statistics, Visits, WalkSample
from lodkin.values.keys import Keys

#: A user's heuristic: how much it prefers each edge from `graph.sources` to `graph.targets`.
Heuristic = Callable[[Landscape], ArrayLike]


@dataclass(frozen=True)
class Extensions:
    """What a user adds to the paper's heuristics, measures and taxonomies."""

    heuristics: Mapping[str, Heuristic] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=dict)
    #: A curated taxonomy, in two rows: the keys of concepts, and of the concepts above them.
    broader: Keys | None = None


def measure(
    triples: Triples, settings: CocoeSettings, extensions: Extensions | None = None
) -> Cocoe:
    """Measure a graph on one thread. The same triples and settings give the same result."""
    extensions = extensions or Extensions()
    method = settings.cocoe_method
    method = replace(method, heuristics=(*method.heuristics, *extensions.heuristics))
    if extensions.broader is not None:
        method = replace(method, taxonomies=("curated",))
    if not len(triples):
        return Cocoe(method=method, sampled=triples.sampled, statistics=_NO_STATISTICS)

    landscape = survey(triples, method, extensions.broader)
    statistics = _statistics(len(triples), landscape, method)
    samples: list[WalkSample] = []
    visits = []
    for heuristic, taxonomy, preferences in _preferences(landscape, method, extensions):
        used = {taxonomy: landscape.taxonomies[taxonomy]} if taxonomy else landscape.taxonomies
        meter = Meter(landscape, used, extensions.measures)
        tour = _Tour(heuristic, taxonomy, walker(landscape.graph, preferences), meter)
        for length in method.walk_lengths:
            for radius in (None, *method.envelope_radii):
                samples.extend(tour.samples(length, radius, method, statistics))
        visits.append(tour.visits())
    overall, by_setting = headlines(samples, method)
    return Cocoe(
        method=method,
        sampled=triples.sampled,
        statistics=statistics,
        headlines=overall,
        by_setting=by_setting,
        samples=tuple(samples),
        visits=tuple(visits),
    )


_NO_STATISTICS = Statistics(
    triples=0, nodes=0, edges=0, components=0, diameter=0, mean_path=Estimate(0, 0), coverage=0
)


def _statistics(triples: int, landscape: Landscape, method: Method) -> Statistics:
    graph = landscape.graph
    diameter, mean_path = path_lengths(graph, np.random.default_rng(method.seed))
    return Statistics(
        triples=triples,
        nodes=len(graph),
        edges=len(graph.targets) // 2,
        components=count_components(graph),
        diameter=diameter,
        mean_path=rounded(mean_path.value, mean_path.error),
        coverage=round(float(np.mean(landscape.vectors.kinds != NONE)), 5),
    )


def _preferences(
    landscape: Landscape, method: Method, extensions: Extensions
) -> Iterator[tuple[str, str | None, ArrayLike]]:
    """Each heuristic, the taxonomy that it depends on, and its preference for each edge."""
    graph = landscape.graph
    for heuristic, preferences in (("H1", 0), ("H2", graph.weights)):
        if heuristic in method.heuristics:
            yield heuristic, None, preferences
    signs = {name: sign for name, sign in (("H3", 1), ("H4", -1)) if name in method.heuristics}
    for name, taxonomy in landscape.taxonomies.items() if signs else ():
        likeness = taxonomy.similarity(taxonomy.kinds[graph.sources], taxonomy.kinds[graph.targets])
        for heuristic, sign in signs.items():
            yield heuristic, name, sign * likeness
    for heuristic, prefer in extensions.heuristics.items():
        yield heuristic, None, prefer(landscape)


@dataclass(frozen=True)
class _Tour:
    """The walks of one heuristic. Each length and radius has walks of its own."""

    heuristic: str
    taxonomy: str | None
    walker: Walker
    meter: Meter
    walked: list[Ids] = field(default_factory=list)

    def samples(
        self, length: int, radius: int | None, method: Method, statistics: Statistics
    ) -> Iterator[WalkSample]:
        # Seeded by the setting, so that its figures do not depend on the rest of the grid.
        setting = f"{self.heuristic} {self.taxonomy} {length} {radius}"
        random = np.random.default_rng([method.seed, zlib.crc32(setting.encode())])

        def measure_more(count: int) -> Values:
            walks = self.walker.walks(count, length, random)
            self.walked.append(walks.ravel())
            return self.meter.along(walks) if radius is None else self.meter.around(walks, radius)

        most = paper_walks(statistics.nodes, statistics.mean_path.value, length)
        count, estimates = sample(measure_more, method, most, statistics.nodes)
        by_taxonomy: dict[str | None, dict[str, Estimate]] = {}
        for (taxonomy, name), estimate in estimates.items():
            by_taxonomy.setdefault(taxonomy or self.taxonomy, {})[name] = estimate
        for taxonomy, measures in by_taxonomy.items():
            yield WalkSample(
                heuristic=self.heuristic,
                length=length,
                radius=radius,
                taxonomy=taxonomy,
                walks=count,
                paper_walks=most,
                measures=dict(sorted(measures.items())),
            )

    def visits(self) -> Visits:
        counts = np.sort(np.unique_counts(np.concatenate(self.walked)).counts)[::-1]
        ranked = counts[2 ** np.arange(len(counts).bit_length()) - 1] / counts.sum()
        shares = tuple(float(f"{share:.3g}") for share in ranked)
        return Visits(heuristic=self.heuristic, taxonomy=self.taxonomy, shares=shares)
