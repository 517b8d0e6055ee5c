"""Commands, each as a whole process."""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.harness import LODKIN, measure
from benchmarks.interfaces.inputs import DUMP, LARGEST_TOPIC
from benchmarks.stores import crawl
from lodkin import api

RUNS = 3


def seconds(inputs, *arguments, **options):
    command = [LODKIN, *arguments, "--store", inputs.store]
    return measure(command, stderr=subprocess.DEVNULL, **options).seconds


def asking(inputs):
    quick = {
        "similar, by slug": lambda: ("similar", inputs.slug()),
        "similar, by IRI, as Turtle": lambda: ("similar", inputs.iri(), "--format", "turtle"),
        "similar --method bm25": lambda: ("similar", inputs.slug(), "--method", "bm25"),
        "similar, a new dump": lambda: ("similar", DUMP),
        "links, by slug": lambda: ("links", inputs.slug()),
        "links --pairs, a new dump": lambda: ("links", DUMP, "--pairs"),
        "links --pairs, by slug": lambda: ("links", inputs.slug(), "--pairs"),
        "search": lambda: ("search", inputs.word()),
        "sources, an IRI": lambda: ("sources", inputs.resource()),
        "sources, a query": lambda: ("sources", inputs.star()),
        "query, top ten": lambda: ("query", inputs.top_ten()),
        "query, an aggregate": lambda: ("query", LARGEST_TOPIC),
        "status": lambda: ("status",),
        "report": lambda: ("report",),
        "history": lambda: ("history", inputs.slug()),
        "advice": lambda: ("advice", inputs.slug()),
        "duplicates": lambda: ("duplicates",),
    }
    for name, draw in quick.items():
        yield f"lodkin {name}", median(seconds(inputs, *draw()) for _ in range(RUNS))
    yield "lodkin similar, mistyped", seconds(inputs, "similar", inputs.slug() + "x", status=1)
    many = [inputs.slug() for _ in range(1000)]
    listing = seconds(inputs, "similar", *many, "--limit", 100, "--format", "tsv")
    yield "lodkin similar, 1,000 queries", listing
    yield "lodkin evaluate", seconds(inputs, "evaluate", inputs.gold())
    yield from _linkset(inputs)
    yield "lodkin export", seconds(inputs, "export")


def _linkset(inputs):
    """From the pairs of the new dump, where the store has any."""
    if api.pairs(DUMP, inputs.settings):
        with tempfile.NamedTemporaryFile(suffix=".tsv") as table:
            seconds(inputs, "links", DUMP, "--pairs", "--format", "tsv", stdout=table)
            yield "lodkin linkset", measure([LODKIN, "linkset", table.name]).seconds


def validating(inputs):
    yield "lodkin validate", seconds(inputs, "validate")


def changing(inputs):
    yield "lodkin crawl, unchanged", crawl(inputs.store).seconds
    yield "lodkin publish, a new title", seconds(inputs, "publish", "--catalogue-title", "Kin")
    yield "lodkin remove", seconds(inputs, "remove", inputs.slug())
    with tempfile.TemporaryDirectory() as folder:
        yield "lodkin backup", seconds(inputs, "backup", Path(folder, "backup"))
        yield "lodkin restore", seconds(inputs, "restore", Path(folder, "backup"))
