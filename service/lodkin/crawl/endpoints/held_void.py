"""The descriptions of datasets that an endpoint holds among its data."""

import logging

from lodkin.crawl.endpoints.locating import open_endpoint
from lodkin.crawl.endpoints.results import n_triples, triples_of
from lodkin.crawl.net.client import Client
from lodkin.settings.net import EndpointSettings

logger = logging.getLogger(__name__)


def fetch_void(client: Client, url: str, settings: EndpointSettings) -> bytes:
    """The VoID and DCAT in any of an endpoint's graphs, as N-Triples; empty if there is none."""
    endpoint = open_endpoint(client, url, settings)
    listing = endpoint.rows("descriptions", settings.max_endpoint_rows)
    if not listing.complete:
        limit = f"its descriptions exceed max_endpoint_rows ({settings.max_endpoint_rows})"
        cause = (
            endpoint.failures[-1] if endpoint.failures else f"{endpoint.connection.name}: {limit}"
        )
        logger.warning("%s; some descriptions of datasets may be missing", cause)
    return n_triples(triples_of(listing.rows))
