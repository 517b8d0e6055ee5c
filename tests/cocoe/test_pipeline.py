import random
from itertools import product

import msgspec
import numpy as np
import pytest

from lodkin.cocoe.headlines import FORMULAS, means
from lodkin.cocoe.pipeline import measure
from lodkin.errors import UsageError
from lodkin.settings import Settings
from lodkin.values.cocoe import FAMILIES, MEASURES, Cocoe
from tests.cocoe import graphs

SMALL_GRID = {"walk_lengths": (4,), "heuristics": ("H1",), "envelope_radii": (1,)}


def measured(triples, **settings):
    return measure(graphs.collected(triples), Settings(**settings))


def figures(cocoe):
    return {name: each.value for name, each in means(cocoe.samples, cocoe.method).items()}


def test_every_measure_is_given_for_every_setting_of_the_papers_grid():
    cocoe = measured(graphs.communities(6, 10))
    grid = product(("H1", "H2", "H3", "H4"), (2, 10, 20), (0, 1), ("weight", "similarity"))
    for heuristic, length, radius, taxonomy in grid:
        names = [
            name
            for each in cocoe.samples
            if (each.heuristic, each.length) == (heuristic, length)
            and each.radius in (radius, None)
            and each.taxonomy in (taxonomy, None)
            for name in each.measures
        ]
        assert sorted(names) == [*MEASURES, "complexity"]
    assert list(cocoe.headlines) == [*FORMULAS, "envelope-share"]
    assert [len(cocoe.by_setting[family]) for family in FAMILIES] == [12] * 3
    assert msgspec.json.decode(msgspec.json.encode(cocoe), type=Cocoe) == cocoe


def test_the_headlines_follow_their_formulas():
    found = figures(measured(graphs.communities(6, 10)))

    def mean(*names):
        return pytest.approx(np.mean([found[name] for name in names]), rel=1e-3)

    assert found["start-end-coherence"] == mean("E", "H")
    assert found["cumulative-coherence"] == mean("F", "G", "I", "J")
    assert found["coherence"] == mean("start-end-coherence", "cumulative-coherence")
    assert found["top-entropy"] == mean("K", "M")
    assert found["entropy"] == mean("K", "L", "M", "N")


def test_the_envelope_share_does_not_grow_with_the_graph():
    small, large = (measured(graphs.table(rows), **SMALL_GRID) for rows in (200, 2000))
    assert figures(large)["A"] > 7 * figures(small)["A"]
    shares = [each.headlines["envelope-share"].value for each in (small, large)]
    assert shares[0] == pytest.approx(shares[1], rel=0.25)


def test_a_sample_keeps_cycles_and_has_wider_errors():
    triples = graphs.communities(150, 12)
    whole = measured(triples, **SMALL_GRID)
    sample = graphs.collected(triples, cocoe_max_triples=len(triples) // 10)
    part = measure(sample, Settings(**SMALL_GRID))
    assert part.sampled
    assert part.headlines["complexity"].value > 0.7 * whole.headlines["complexity"].value
    assert part.tasks.discovery_gain.value > 0.3
    assert (share := part.headlines["envelope-share"]).error > share.value / 3


def test_no_triples_have_statistics_but_no_measures():
    cocoe = measured([])
    assert (cocoe.statistics.nodes, cocoe.statistics.density) == (0, 0)
    assert (cocoe.headlines, cocoe.samples) == ({}, ())


@pytest.mark.parametrize(
    ("triples", "nodes", "edges", "components", "diameter"),
    [
        (["apb"], 2, 1, 1, 1),
        (["apa"], 1, 0, 1, 0),
        (["apb", "aqb", "bpa", "bpb"], 2, 1, 1, 1),
        ([("_:a", "p", "_:b")], 2, 1, 1, 1),
        ([(f"s{index}", "p", f"o{index}") for index in range(500)], 1000, 500, 500, 1),
    ],
    ids=["one triple", "a loop", "parallel edges", "blank nodes", "many components"],
)
def test_degenerate_graphs_are_as_simple_as_can_be(triples, nodes, edges, components, diameter):
    cocoe = measured(triples)
    found = cocoe.statistics
    assert (found.nodes, found.edges, found.components) == (nodes, edges, components)
    assert (found.diameter, found.mean_path.value) == (diameter, diameter)
    assert cocoe.headlines["complexity"].value == 0
    assert (figures(cocoe)["A"], figures(cocoe)["B"]) == (1 + diameter, diameter)
    # Of many components, few have a node with a vector.
    assert ("coherence" in cocoe.headlines) == ("H" in figures(cocoe)) == (components == 1)
    assert 0 <= cocoe.headlines["entropy"].value <= 1


def test_a_long_chain_has_its_whole_length_as_diameter():
    chain = [(f"n{index}", "next", f"n{index + 1}") for index in range(5000)]
    assert measured(chain, **SMALL_GRID).statistics.diameter == 5000


def test_the_result_depends_on_the_seed_but_not_on_order_or_threads(monkeypatch):
    monkeypatch.setattr("lodkin.cocoe.pipeline._THREADED_TRIPLES", 0)
    triples = graphs.tangle(3)
    first = measured(triples)
    assert measured(triples, seed=1, **SMALL_GRID).tasks == first.tasks
    shuffled = graphs.collected(random.Random(0).sample(triples, len(triples)))
    assert measure(shuffled, Settings(), threads=3) == first
    assert measured(triples, seed=1).headlines != first.headlines


def test_a_setting_has_the_same_figures_in_any_grid():
    triples = graphs.tangle(3)
    part = measured(triples, walk_lengths=(10,), heuristics=("H3",), envelope_radii=(1,))
    whole = measured(triples).samples
    assert len(part.samples) == 4
    assert all(each in whole for each in part.samples)


def test_the_standard_errors_cover_what_seeds_change():
    triples = graphs.collected(graphs.communities(10, 12))
    runs = [measure(triples, Settings(seed=seed, **SMALL_GRID)) for seed in range(60)]
    for name in FORMULAS:
        values, errors = np.array([msgspec.structs.astuple(run.headlines[name]) for run in runs]).T
        assert 0.25 < values.std() / errors.mean() < 1.25, name


@pytest.mark.parametrize(
    ("settings", "walks"),
    [
        ({"walk_error": 1}, lambda sample: 100),
        ({"walk_error": 1, "min_walks": 7}, lambda sample: 7),
        ({"walk_error": 0, "envelope_effort": 10**6}, lambda sample: sample.paper_walks),
    ],
    ids=["precise at once", "min_walks", "the paper's number"],
)
def test_when_walks_stop(settings, walks):
    for sample in measured(graphs.table(1000), **SMALL_GRID, **settings).samples:
        assert sample.paper_walks == 4007 // (3 * 5)
        assert sample.walks == walks(sample)


@pytest.mark.parametrize(("effort", "fewest", "most"), [(1, 16, 16), (5, 40, 99), (30, 200, 700)])
def test_envelope_effort_bounds_the_walks_around_hubs(effort, fewest, most):
    cocoe = measured(graphs.table(6000), **SMALL_GRID, walk_error=0, envelope_effort=effort)
    [sample] = [each for each in cocoe.samples if "A" in each.measures]
    assert fewest <= sample.walks <= most < sample.paper_walks


@pytest.mark.parametrize(
    "setting",
    [
        {"dimensions": 10},
        {"cosine_threshold": 0.1},
        {"cluster_percentile": 10},
        {"similarity_vectors": 5},
        {"taxonomies": ("similarity",)},
    ],
)
def test_each_setting_of_the_representations_bears_on_the_result(setting):
    triples = graphs.communities(10, 12)
    usual, changed = measured(triples, **SMALL_GRID), measured(triples, **SMALL_GRID, **setting)
    assert changed.method != usual.method
    assert changed.headlines["entropy"] != usual.headlines["entropy"]


def test_an_empty_list_of_settings_is_refused():
    with pytest.raises(UsageError, match="walk_lengths needs at least one"):
        measured(["apb"], walk_lengths=())
