"""Finding where an endpoint keeps its data: in the default graph, in named graphs, or in both."""

import re
from collections.abc import Sequence

from lodkin.crawl.endpoints.connection import Connection
from lodkin.crawl.endpoints.endpoint import Endpoint
from lodkin.crawl.endpoints.query import Scope, named_nodes
from lodkin.crawl.net.client import Client
from lodkin.crawl.net.messages import StatusError
from lodkin.errors import Reason, SourceError
from lodkin.settings.net import EndpointSettings

#: What Virtuoso and its faceted browser put into a new database.
_SYSTEM_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/ns/ldp#",
    "http://www.w3.org/2002/07/owl#",
    "http://localuriqaserver/sparql",
    "http://localhost:8890/sparql",
    "http://localhost:8890/DAV/",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
    "urn:rules.skos",
    "virtrdf-label",
    "facets",
    "b3sonto",
    "b3sifp",
)
_SYSTEM_GRAPH = re.compile(r"http://www\.openlinksw\.com/schemas/.*|https?://[^/]+/DAV/?")
_LISTED_GRAPHS = 100


def open_endpoint(
    client: Client, url: str, settings: EndpointSettings, graphs: Sequence[str] = ()
) -> Endpoint:
    """An endpoint whose queries see `graphs`, or else all of its data, each triple once."""
    connection = Connection(client, url)
    greeting = connection.greet()
    endpoint = Endpoint(connection, settings)
    if wanted := sorted(set(graphs or connection.graphs)):
        nodes = tuple(named_nodes(wanted))
        if len(nodes) < len(wanted):
            raise SourceError(Reason.MALFORMED, f"{connection.name}: a graph's name is not an IRI")
        endpoint.scope = Scope(False, nodes)
    elif _has_named_graphs(endpoint):
        has_default = bool(greeting.rows) or greeting.interrupted
        endpoint.scope = _whole(endpoint, has_default, greeting.server)
    # Whatever failed so far has been made up for.
    endpoint.failures.clear()
    return endpoint


def _has_named_graphs(endpoint: Endpoint) -> bool:
    if answer := endpoint.ask("in_named_graphs"):
        return bool(answer.rows) or answer.interrupted
    # A store of triples alone refuses the question. Any other failure leaves it open.
    failure = endpoint.failures[-1]
    return not isinstance(failure, StatusError) or failure.reason is Reason.TIMED_OUT


def _whole(endpoint: Endpoint, has_default: bool, server: str) -> Scope:
    listing = endpoint.rows("graphs", _LISTED_GRAPHS)
    names = sorted({row["g"].text for row in listing.rows if "g" in row})
    if not _is_virtuoso(endpoint, server):
        nodes = named_nodes(names)
        is_single = listing.complete and len(names) == len(nodes) == 1
        return Scope(has_default, tuple(nodes) if is_single else None)
    # Its default graph is no more than the union of the named ones, its own among them.
    system = sorted({*_SYSTEM_GRAPHS, *filter(_SYSTEM_GRAPH.fullmatch, names)})
    others = [name for name in names if name not in system]
    if listing.complete and others and len(nodes := named_nodes(others)) == len(others):
        return Scope(False, tuple(nodes))
    return Scope(False, None, tuple(named_nodes(system)))


def _is_virtuoso(endpoint: Endpoint, server: str) -> bool:
    if server.startswith("Virtuoso"):
        return True
    answer = endpoint.ask("in_system_graph")  # A proxy may have put its own name in the header.
    return bool(answer and answer.rows)
