"""Commands, each as a whole process."""

import subprocess
from statistics import median

from benchmarks.harness import LODKIN, measure
from benchmarks.interfaces.inputs import DUMP, LARGEST_TOPIC
from benchmarks.stores import crawl

RUNS = 3


def seconds(inputs, *arguments, status=0):
    command = [LODKIN, *arguments, "--store", inputs.store]
    return measure(command, status=status, stderr=subprocess.DEVNULL).seconds


def asking(inputs):
    quick = {
        "similar, by slug": lambda: ("similar", inputs.slug()),
        "similar, by IRI, as Turtle": lambda: ("similar", inputs.iri(), "--format", "turtle"),
        "similar --method bm25": lambda: ("similar", inputs.slug(), "--method", "bm25"),
        "similar, a new dump": lambda: ("similar", DUMP),
        "links, by slug": lambda: ("links", inputs.slug()),
        "links --pairs, a new dump": lambda: ("links", DUMP, "--pairs"),
        "query, top ten": lambda: ("query", inputs.top_ten()),
        "query, an aggregate": lambda: ("query", LARGEST_TOPIC),
        "status": lambda: ("status",),
    }
    for name, draw in quick.items():
        yield f"lodkin {name}", median(seconds(inputs, *draw()) for _ in range(RUNS))
    yield "lodkin similar, mistyped", seconds(inputs, "similar", inputs.slug() + "x", status=1)
    many = [inputs.slug() for _ in range(1000)]
    listing = seconds(inputs, "similar", *many, "--limit", 100, "--format", "tsv")
    yield "lodkin similar, 1,000 queries", listing
    yield "lodkin evaluate", seconds(inputs, "evaluate", inputs.gold())
    yield "lodkin export", seconds(inputs, "export")
    yield "lodkin validate", seconds(inputs, "validate")


def changing(inputs):
    yield "lodkin crawl, unchanged", crawl(inputs.store).seconds
    yield "lodkin publish, a new title", seconds(inputs, "publish", "--catalogue-title", "Kin")
    yield "lodkin remove", seconds(inputs, "remove", inputs.slug())
