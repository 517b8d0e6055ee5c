"""The Python API's calls, in a process that has made each once. The commands time the rest."""

import time
from statistics import median

from benchmarks.interfaces.inputs import DUMP
from lodkin import api

RUNS = 5


def timed(inputs):
    index, settings = inputs.index, inputs.settings
    [newcomer] = api.describe(DUMP, settings)
    resources, stars = (
        iter([draw() for _ in range(1 + RUNS)]) for draw in (inputs.resource, inputs.star)
    )
    calls = {
        "api.similar": lambda: api.similar(inputs.slug(), settings),
        "api.similar, a new dump": lambda: api.similar(DUMP, settings),
        "api.links": lambda: api.links(inputs.slug(), settings),
        "api.search": lambda: api.search(inputs.word(), settings),
        "api.history": lambda: api.history(inputs.slug(), settings),
        "api.advice": lambda: api.advice(inputs.slug(), settings),
        "api.query": lambda: api.query(inputs.top_ten(), settings),
        "Index.similar": lambda: index.similar(inputs.slug()),
        "Index.similar, a described dump": lambda: index.similar(newcomer),
        "Index.links": lambda: index.links(inputs.slug()),
        "Index.links, a described dump": lambda: index.links(newcomer),
        "Index.pairs": lambda: list(index.pairs(inputs.slug())),
        "Index.pairs, a described dump": lambda: list(index.pairs(newcomer)),
        "Index.sources, an IRI": lambda: index.sources(next(resources), 20),
        "Index.sources, a query": lambda: index.sources(next(stars), 20),
        "Index.score": lambda: index.score(inputs.slug(), inputs.iri()),
        "Index.search": lambda: index.search(inputs.word(), 10),
        "Index.link_graph": index.link_graph,
        "Index.to_gensim": index.to_gensim,
    }
    for name, call in calls.items():
        call()
        yield name, median(_seconds(call) for _ in range(RUNS))


def _seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
