"""The Python API's calls, in a process that has made each once. The commands time the rest."""

import time
from statistics import median

from benchmarks.interfaces.inputs import DUMP
from lodkin import api

RUNS = 5


def timed(inputs):
    index, settings = inputs.index, inputs.settings
    [newcomer] = api.describe(DUMP, settings)
    calls = {
        "api.similar": lambda: api.similar(inputs.slug(), settings),
        "api.similar, a new dump": lambda: api.similar(DUMP, settings),
        "api.links": lambda: api.links(inputs.slug(), settings),
        "api.query": lambda: api.query(inputs.top_ten(), settings),
        "Index.similar": lambda: index.similar(inputs.slug()),
        "Index.similar, a described dump": lambda: index.similar(newcomer),
        "Index.links": lambda: index.links(inputs.slug()),
        "Index.links, a described dump": lambda: index.links(newcomer),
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
