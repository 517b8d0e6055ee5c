"""Time every command, API call and page on five stores, and see that none outgrows its job.

Each store is crawled anew, and its datasets, words and topics are drawn at random.
"""

import argparse
import math
import shutil
from collections import defaultdict

from benchmarks.harness import DUMPS, WORK, prepare, report
from benchmarks.interfaces import calls, commands, pages, queries
from benchmarks.interfaces.inputs import Inputs
from benchmarks.slices import sliced_catalogue
from benchmarks.stores import catalogue, crawl
from benchmarks.tables import made_up_catalogue
from lodkin.bundled import EXAMPLE

SOURCES = {
    "example": lambda: [EXAMPLE / "catalogue.ttl"],
    "lodcloud": lambda: [catalogue("lodcloud"), DUMPS],
    "thousand": lambda: [sliced_catalogue(1000)],
    "socrata": lambda: [catalogue("socrata")],
    "tenfold": lambda: [made_up_catalogue(70_000)],
}
#: In the order in which they run, since the last changes the store.
PARTS = {
    "commands": commands.asking,
    "calls": calls.timed,
    "pages": pages.timed,
    "queries": queries.timed,
    "validation": commands.validating,
    "changes": commands.changing,
}


def timings(size, parts, seed):
    store = WORK / f"interfaces-{size}"
    if "changes" in parts or not store.exists():
        shutil.rmtree(store, ignore_errors=True)
        cost = crawl(store, *SOURCES[size]())
        yield "lodkin crawl", cost.seconds
        report(f"{size}: memory of the crawl", cost.peak_megabytes, "MB")
    for name in (name for name in PARTS if name in parts):
        yield from PARTS[name](Inputs(store, seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SOURCES, default=list(SOURCES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    prepare()
    seconds = defaultdict(dict)
    for size in arguments.sizes:
        for what, taken in timings(size, arguments.parts, arguments.seed):
            seconds[what][size] = taken
    print(f"Seconds on {', '.join(arguments.sizes)}")
    for what, by_size in seconds.items():
        detail = " ".join(f"{by_size.get(size, math.nan):9.3g}" for size in arguments.sizes)
        if what.startswith(queries.PREFIX) and "tenfold" in by_size:
            report(what, by_size["tenfold"], "s", at_most=queries.MAX_SECONDS, detail=detail)
        elif {"socrata", "tenfold"} <= by_size.keys():
            growth = by_size["tenfold"] / by_size["socrata"]
            report(f"{what}, tenfold over socrata", growth, at_most=15, detail=detail)
        else:
            print(f"{what:<68} {detail}")


main()
