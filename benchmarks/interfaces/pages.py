"""Pages from the real server, with its cache of responses off.

Each is timed when first asked for after the start, and then as the median of further requests.
"""

import time
from statistics import median
from urllib.parse import quote

from benchmarks.interfaces.inputs import DUMP
from lodkin.publish import paths
from tests.web.servers import fetch, server

REQUESTS, UPLOADS = 20, 3


def addresses(inputs):
    """For each kind of page, a function that draws one of its paths."""
    slug, topic, model = inputs.slug, inputs.topic, inputs.index.topics.identity.scheme
    return {
        "home": lambda: "",
        "search for a word": lambda: f"?q={quote(inputs.word())}",
        "search with filters": lambda: f"?topic={topic()}&size=small&availability=described",
        "dataset": lambda: f"{paths.dataset(slug())}.html",
        "dataset as JSON-LD": lambda: f"{paths.dataset(slug())}.jsonld",
        "topics": lambda: "topics",
        "topic": lambda: f"{paths.topic(model, topic())}.html",
        "comparison": lambda: f"compare?dataset={slug()}&dataset={slug()}&dataset={slug()}",
        "comparison, mistyped": lambda: f"compare?dataset={slug()}x",
        "sources of an IRI": lambda: f"sources?q={quote(inputs.resource())}",
        "sources of a query": lambda: f"sources?q={quote(inputs.star())}",
        "duplicates": lambda: "duplicates",
        "status": lambda: "status",
        "feed": lambda: "changes.atom",
        "vocabulary": lambda: "vocab",
        "editor": lambda: "sparql",
        "editor's results": lambda: f"query?query={quote(inputs.top_ten())}",
        "catalogue as Turtle": lambda: "index.ttl",
        "first page of the harvest": lambda: "catalog.ttl",
        "VoID": lambda: ".well-known/void",
    }


def timed(inputs):
    start = time.perf_counter()
    # Under the store's own base URL, so that nothing is minted again.
    flags = "--cache-megabytes", 0, "--base-url", inputs.index.base_url
    with server(inputs.store, *flags) as (_, url):
        fetch(url + "healthz")
        yield "lodkin serve, until it answers", time.perf_counter() - start
        for name, draw in addresses(inputs).items():
            yield from _first_and_later(name, [_seconds(url + draw()) for _ in range(REQUESTS)])
        upload = DUMP.read_bytes()
        times = [_seconds(url + "similar", upload) for _ in range(1 + UPLOADS)]
        yield from _first_and_later("upload", times)


def _first_and_later(name, times):
    yield f"Page: {name}, first", times[0]
    yield f"Page: {name}", median(times[1:])


def _seconds(url, body=None):
    start = time.perf_counter()
    response = fetch(url, body, Accept="text/html, */*;q=0.1", Accept_Encoding="gzip")
    assert response.status == 200, (url, response.status)
    return time.perf_counter() - start
