"""The time of each page from the real server, with its cache of responses off.

    python -m benchmarks.pages [STORE...]

With no store named, it crawls the example and socrata. "First" is the first request of its kind
after the server starts; the median is over further ones, each about another dataset or word.
"""

import argparse
import random
import statistics
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

from benchmarks.harness import LODKIN, WORK, measure, prepare, report
from lodkin import api
from lodkin.bundled import EXAMPLE
from lodkin.publish import paths
from tests.web.servers import fetch, server

REQUESTS = 30


def addresses(index):
    """For each kind of page, a function that draws one of its paths."""
    choose = random.Random(0).choice

    def slug():
        return choose(index.slugs)

    def word():
        return quote(choose(index.title(slug()).split()))

    def topic():
        return choose(range(len(index.topics.names)))

    return {
        "home": lambda: "",
        "search for a word": lambda: f"?q={word()}",
        "search with filters": lambda: f"?topic={topic()}&size=small&availability=described",
        "dataset": lambda: f"{paths.dataset(slug())}.html",
        "topics": lambda: "topics",
        "topic": lambda: f"{paths.topic(index.topics.header.digest, topic())}.html",
        "comparison of three": lambda: (
            f"compare?dataset={slug()}&dataset={slug()}&dataset={slug()}"
        ),
        "comparison, mistyped name": lambda: f"compare?dataset={slug()}x",
        "status": lambda: "status",
        "vocabulary": lambda: "vocab",
        "editor": lambda: "sparql",
    }


def milliseconds(url, body=None):
    start = time.perf_counter()
    response = fetch(url, body, Accept="text/html", Accept_Encoding="gzip")
    assert response.status == 200, (url, response.status)
    return 1000 * (time.perf_counter() - start)


def show(what, times):
    first, *later = times
    detail = f"first {first:.0f} ms, slowest later {max(later):.0f} ms"
    report(what, statistics.median(later), "ms", detail=detail)


def run(store, dump):
    index = api.open_index(store)
    size = f"{len(index.slugs):,} datasets"
    # Under the store's own base URL, so that nothing is minted again.
    with server(store, "--cache-megabytes", 0, "--base-url", index.base_url) as (_, root):
        url = root.rstrip("/") + urlsplit(index.base_url).path
        fetch(url + "healthz")
        for name, draw in addresses(index).items():
            show(f"{name}, {size}", [milliseconds(url + draw()) for _ in range(REQUESTS)])
        for file in (EXAMPLE / "newcomer.ttl", dump):
            times = [milliseconds(url + "similar", file.read_bytes()) for _ in range(4)]
            show(f"upload of {file.name}, {size}", times)


def crawled(name, *arguments):
    store = WORK / name
    if not (store / "live").exists():
        measure([LODKIN, "crawl", "--no-follow", "--store", store, *arguments])
    return store


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", type=Path, metavar="STORE")
    stores, data = parser.parse_args().stores, prepare()
    for store in stores or [
        crawled("example-store", EXAMPLE / "catalogue.ttl"),
        crawled("serve-store", "--no-embeddings", data / "ranking/socrata/catalogue.ttl.gz"),
    ]:
        run(store, data / "dumps" / "diseasome.nt.gz")


if __name__ == "__main__":
    main()
