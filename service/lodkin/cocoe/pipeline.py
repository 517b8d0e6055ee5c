"""CoCoE from end to end: a dataset's triples in, its measures over the grid of settings out."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from lodkin.cocoe.arrays import NONE, Flags, Ids
from lodkin.cocoe.graph_statistics import components, path_lengths
from lodkin.cocoe.headlines import ENVELOPE_SHARE, FORMULAS, headlines, rounded
from lodkin.cocoe.landscape import Landscape, build_landscape
from lodkin.cocoe.measures import Measure, WalkMeasurer
from lodkin.cocoe.representations import distributional_matrix
from lodkin.cocoe.sampling_errors import with_sampling_errors
from lodkin.cocoe.statements import Statements
from lodkin.cocoe.tasks import run_tasks
from lodkin.cocoe.triples import DistinctTriples, halved
from lodkin.cocoe.walk_sampling import WalkSampler
from lodkin.cocoe.walks import build_walker
from lodkin.errors import UsageError
from lodkin.settings.cocoe import CocoeSettings
from lodkin.values.cocoe import HEURISTICS, MEASURES, Cocoe, Method, Statistics, WalkSample
from lodkin.values.estimate import Estimate
from lodkin.values.keys import Keys
from lodkin.values.tasks import Tasks

#: A user's heuristic: how much it prefers each edge from `graph.sources` to `graph.targets`.
Heuristic = Callable[[Landscape], ArrayLike]

#: The measures by cosine are unknown below these shares of nodes: those that have a vector, and
#: those in a component with one that has.
_LEAST_COVERAGE = 0.05
_LEAST_REACH = 0.5
#: In a smaller graph the kernels end so soon that threads would only wait for the GIL.
_THREADED_TRIPLES = 1000

_NO_STATISTICS = Statistics(
    triples=0, nodes=0, edges=0, components=0, diameter=0, mean_path=Estimate(0, 0), coverage=0
)


@dataclass(frozen=True)
class Extensions:
    """A user's further heuristics and measures, and a taxonomy in place of the computed ones."""

    heuristics: Mapping[str, Heuristic] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=dict)
    #: A curated taxonomy, in two rows: the keys of concepts, and of the concepts above them.
    broader: Keys | None = None

    def __post_init__(self) -> None:
        for name in (*self.heuristics, *self.measures):
            if name in (*HEURISTICS, *MEASURES, *FORMULAS, ENVELOPE_SHARE):
                raise UsageError(f"{name} is the name of a built-in heuristic or measure")

    def __bool__(self) -> bool:
        return bool(self.heuristics or self.measures) or self.broader is not None


def measure(
    triples: DistinctTriples,
    settings: CocoeSettings,
    extensions: Extensions | None = None,
    threads: int = 1,
) -> Cocoe:
    """Measure a graph. The same triples and settings give the same result, whatever `threads`."""
    extensions = extensions or Extensions()
    method = settings.cocoe_method
    method = replace(method, heuristics=(*method.heuristics, *extensions.heuristics))
    if extensions.broader is not None:
        method = replace(method, taxonomies=("curated",))
    if not len(triples):
        return Cocoe(
            method=method, sampled=triples.sampled, statistics=_NO_STATISTICS, tasks=Tasks()
        )
    whole = _measure(triples, method, extensions, threads)
    if not triples.sampled:
        return whole
    # One heuristic shows the drift as well as all do.
    brief = replace(method, heuristics=method.heuristics[:1])
    half = _measure(halved(triples), brief, Extensions(broader=extensions.broader), threads)
    return with_sampling_errors(whole, half)


def _measure(
    triples: DistinctTriples, method: Method, extensions: Extensions, threads: int
) -> Cocoe:
    matrix = distributional_matrix(triples)
    tasks = run_tasks(Statements(matrix, triples.roles))
    landscape = build_landscape(triples, method, extensions.broader, matrix)
    del matrix
    parts = components(landscape.graph)
    statistics = _statistics(len(triples), landscape, parts, method)
    grid = list(product(method.walk_lengths, (None, *method.envelope_radii)))
    samples, visits = [], []
    with ThreadPoolExecutor(threads) as pool:
        # On the caller's own thread, its signals can end the work.
        run = pool.map if threads > 1 and len(triples) >= _THREADED_TRIPLES else map
        for heuristic, taxonomy, preferences in edge_preferences(landscape, method, extensions):
            used = {taxonomy: landscape.taxonomies[taxonomy]} if taxonomy else landscape.taxonomies
            measurer = WalkMeasurer(landscape, used, extensions.measures)
            walker = build_walker(landscape.graph, preferences)
            sampler = WalkSampler(heuristic, taxonomy, walker, measurer, method, statistics)
            samples += [each for found in run(sampler.samples, grid) for each in found]
            visits.append(sampler.visits())
    if not _vectors_suffice(landscape.vectors.kinds != NONE, parts):
        samples = [kept for each in samples if (kept := _without_vectors(each)).measures]
    overall, by_setting = headlines(samples, method, statistics.nodes)
    return Cocoe(
        method=method,
        sampled=triples.sampled,
        statistics=statistics,
        tasks=tasks,
        headlines=overall,
        by_setting=by_setting,
        samples=tuple(samples),
        visits=tuple(visits),
    )


def _statistics(triples: int, landscape: Landscape, parts: Ids, method: Method) -> Statistics:
    graph = landscape.graph
    diameter, mean_path = path_lengths(graph, np.random.default_rng(method.seed))
    return Statistics(
        triples=triples,
        nodes=len(graph),
        edges=len(graph.targets) // 2,
        components=int(parts.max()) + 1,
        diameter=diameter,
        mean_path=rounded(mean_path.value, mean_path.error),
        coverage=float(f"{np.mean(landscape.vectors.kinds != NONE):.5g}"),
    )


def _vectors_suffice(has_vector: Flags, parts: Ids) -> bool:
    """Whether enough nodes have vectors, and most walks can meet one, for cosines to tell."""
    can_meet = np.bincount(parts, has_vector)[parts] > 0
    return bool(has_vector.mean() >= _LEAST_COVERAGE and can_meet.mean() >= _LEAST_REACH)


def _without_vectors(sample: WalkSample) -> WalkSample:
    unknown = ["H", "I", "J"] + (list("EFGKLMN") if sample.taxonomy == "similarity" else [])
    known = {name: each for name, each in sample.measures.items() if name not in unknown}
    return replace(sample, measures=known)


def edge_preferences(
    landscape: Landscape, method: Method, extensions: Extensions
) -> Iterator[tuple[str, str | None, ArrayLike]]:
    """Each heuristic, the taxonomy that it depends on, and its preference for each edge."""
    graph = landscape.graph
    if "H1" in method.heuristics:
        yield "H1", None, 0
    if "H2" in method.heuristics:
        yield "H2", None, graph.weights
    signs = {name: sign for name, sign in (("H3", 1), ("H4", -1)) if name in method.heuristics}
    for name, taxonomy in landscape.taxonomies.items() if signs else ():
        likeness = taxonomy.similarity(taxonomy.kinds[graph.sources], taxonomy.kinds[graph.targets])
        for heuristic, sign in signs.items():
            yield heuristic, name, sign * likeness
    for heuristic, prefer in extensions.heuristics.items():
        preferences = np.asarray(prefer(landscape), float)
        if preferences.shape != graph.targets.shape or np.isnan(preferences).any():
            raise UsageError(
                f"{heuristic}: a heuristic must give a number for each of graph.targets"
            )
        yield heuristic, None, preferences
