"""A catalogue on the web, crawled twice, whose datasets end up in every state."""

from dataclasses import replace

import pyoxigraph as ox
import pytest

from tests.crawl.crawling import PREFIXES, Desk, dataset
from tests.crawl.endpoints.proxy import answering, forward
from tests.crawl.net.site import Site, reply
from tests.programs import oxigraph_server
from tests.web.pages.reading import BASE

SECRET = "Quillfeather"
_LICENCE = "dct:license <https://creativecommons.org/licenses/by/4.0/>"
_CC0 = "dct:license <https://creativecommons.org/publicdomain/zero/1.0/>"
_SUBJECT = 'dct:description "Aids to shipping on the northern coast, from the survey."'
_DESCRIPTION = (
    "<h2>About</h2><p>Lights of the **northern** coast, from"
    " <a href='https://example.org/survey'>the survey</a>.</p><ul><li>Towers</li></ul>"
    "<script>document.title = 'run'</script><img src='/seen' onerror='alert(1)'>"
    "See [the list](https://example.org/list), not [this](javascript:alert(1))."
)
_RULES = """
[[datasets]]
names = ["http://example.org/keepers"]
slug = "keepers"
private = true

[[datasets]]
names = ["http://example.org/pilots"]
slug = "pilots"
private = true

[[datasets]]
names = ["http://example.org/reefs"]
slug = "reefs"
title = "Sea charts"

[[datasets]]
names = ["http://example.org/charts"]
slug = "charts"
title = "Sea charts"

[[unions]]
slug = "coast"
members = ["lighthouses", "harbours"]
"""


def things(kind, word="Point", letters="abcdefghijkl"):
    """A dump of named things, each near a harbour."""
    return PREFIXES + "".join(
        f'<http://{kind}.example.org/{n}> a :{kind.title()} ; rdfs:label "{word} {letter * 4}" ;'
        f" :near <http://harbour.example.org/{n}> ; rdfs:seeAlso <http://elsewhere.example/{n}> .\n"
        for n, letter in enumerate(letters)
    )


def endpoint(turtle):
    store = ox.Store()
    store.load(turtle, ox.RdfFormat.TURTLE)
    return answering(store)


def catalogue(*more, harbours_licence=_LICENCE):
    links = "void:subset [ a void:Linkset ; void:objectsTarget :harbours ; void:triples 9 ]"
    return PREFIXES + "".join(
        [
            dataset(
                "lighthouses",
                *("void:dataDump </lighthouse.ttl>", _LICENCE, links),
                f'dct:description "{_DESCRIPTION}"',
            ),
            dataset("harbours", "void:dataDump </harbour.ttl>", harbours_licence, _SUBJECT),
            dataset("charts", "void:dataDump </chart.ttl>", _LICENCE),
            dataset("tides", "void:sparqlEndpoint </tides/sparql>", _LICENCE),
            dataset("currents", "void:sparqlEndpoint </currents/sparql>", _LICENCE),
            dataset("reefs", "void:sparqlEndpoint <https://reefs.example.org/sparql>", _LICENCE),
            dataset("buoys", "void:dataDump </buoy.ttl>", _LICENCE, _SUBJECT),
            dataset("wrecks", "void:dataDump </missing.ttl>", "void:sparqlEndpoint </missing>"),
            dataset("keepers", "void:dataDump </keeper.ttl>"),
            dataset("pilots", "void:sparqlEndpoint </pilots/sparql>"),
            dataset("junk", "void:dataDump </junk.ttl>", _LICENCE),
            *more,
        ]
    )


def crawl(folder):
    """Give the store. Every dump and endpoint on loopback is really read.

    `harbours` has grown under a new licence, `charts` is read in part, and Oxigraph serves `tides`.
    The dump of `buoys` and the endpoint of `currents` are stale, those of `keepers` and `pilots`
    are private, and those of `wrecks` have failed. `reefs` is only described, `beacons` is merged
    into `lighthouses`, `ferries` is withdrawn and `junk` is removed.
    """
    (folder / "tides.ttl").write_text(things("tide"))
    with (
        pytest.MonkeyPatch.context() as patch,
        Site() as site,
        oxigraph_server(folder / "oxigraph", folder / "tides.ttl") as oxigraph,
    ):
        desk = Desk(folder, patch)
        desk.configure(_RULES)
        desk.settings = replace(
            desk.settings, base_url=BASE, embeddings=False, workers=1, recheck_days=0
        )
        dumps = ("lighthouse", "harbour", "buoy", "junk", "beacon")
        site.routes |= {f"/{kind}.ttl": reply(things(kind)) for kind in dumps} | {
            "/chart.ttl": reply(things("chart") + ":torn :edge .\n"),
            "/keeper.ttl": reply(things("keeper", SECRET)),
            "/tides/sparql": forward(oxigraph),
            "/currents/sparql": endpoint(things("current")),
            "/pilots/sparql": endpoint(things("pilot", SECRET)),
        }
        beacons = dataset("beacons", "void:dataDump </beacon.ttl>", _LICENCE)
        site.routes["/c.ttl"] = reply(catalogue(beacons, dataset("ferries", _LICENCE)))
        desk.crawl(site.url("/c.ttl"))
        desk.remove("junk")
        del site.routes["/buoy.ttl"]
        site.routes |= {
            "/currents/sparql": reply(status=500),
            "/harbour.ttl": reply(things("harbour", letters="abcdefghijklmnopqr")),
            "/c.ttl": reply(catalogue(":lighthouses owl:sameAs :beacons .", harbours_licence=_CC0)),
        }
        desk.publishes = True
        desk.crawl()
        return desk.store
