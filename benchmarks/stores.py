"""The stores that benchmarks ask. They are kept, since crawling an unchanged source is quick."""

import subprocess
from functools import cache

from benchmarks.harness import DATA, LODKIN, WORK, measure
from lodkin.store.records import open_records


def catalogue(corpus):
    return DATA / "ranking" / corpus / "catalogue.ttl.gz"


def crawl(store, *arguments):
    """The cost of crawling into `store`."""
    command = [LODKIN, "crawl", "--no-follow", "--store", store, *arguments]
    return measure(command, stderr=subprocess.DEVNULL)


@cache
def crawled(corpus):
    store = WORK / f"ranking-{corpus}"
    crawl(store, catalogue(corpus))
    return store


def datasets_of(corpus):
    with open_records(crawled(corpus)) as records:
        return [record.dataset for record in records]
