"""Answers queries over the live snapshot with no server running."""

import io
import os
from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any

from lodkin.errors import UsageError
from lodkin.settings import Settings
from lodkin.settings.field import values_of
from lodkin.settings.serve import QuerySettings
from lodkin.sparql.engine import Engine
from lodkin.sparql.formats import GRAPH_FORMATS, NAMED_FORMATS
from lodkin.sparql.request import Query
from lodkin.store.snapshots import open_snapshot

if TYPE_CHECKING:
    from rdflib.query import Result


def answer(request: Query, settings: Settings) -> tuple[str, IO[bytes]]:
    """The media type of the result, and the result as a file for you to close."""
    snapshot = open_snapshot(settings.store)
    limits = values_of(settings, QuerySettings)
    media_type, body = _engine(os.getpid(), **limits).answer(snapshot, request)
    return media_type, io.BytesIO(body) if isinstance(body, bytes) else body


def result_of(sparql: str, settings: Settings, form: str | None) -> "Result | bytes":
    """The result as bytes in the format named `form`, or with none as an rdflib `Result`."""
    if form is not None and form not in NAMED_FORMATS:
        raise UsageError(f"{form}: not a format of results; take {', '.join(NAMED_FORMATS)}")
    types = NAMED_FORMATS[form] if form else (NAMED_FORMATS["json"][0], "application/n-triples")
    media_type, body = answer(Query(sparql, *types), settings)
    with body:
        return body.read() if form else _as_rdflib(media_type, body)


def _as_rdflib(media_type: str, body: IO[bytes]) -> "Result":
    from rdflib import Graph
    from rdflib.query import Result

    if media_type not in GRAPH_FORMATS:
        return Result.parse(body, format="json")
    result = Result("CONSTRUCT")
    result.graph = Graph().parse(data=body.read(), format="nt")
    return result


@lru_cache(maxsize=1)
def _engine(process: int, **limits: Any) -> Engine:
    """Keeps a worker between calls. A forked process must not talk to its parent's."""
    return Engine(QuerySettings(**limits))
