"""The query operation of the SPARQL 1.1 Protocol."""

import os
import re
from urllib.parse import parse_qs

from flask import Blueprint, Response, abort, current_app, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import FileWrapper

from lodkin.api.sparql.engine import Answer, too_long
from lodkin.api.sparql.formats import GRAPH_FORMATS, NAMED_FORMATS, TABLE_FORMATS
from lodkin.api.sparql.request import READ_ONLY, Query
from lodkin.web.about import service_description
from lodkin.web.edition import app_settings, edition
from lodkin.web.negotiation import accepted, negotiate
from lodkin.web.pages import views as pages
from lodkin.web.resources import represent

blueprint = Blueprint("endpoint", __name__)

Parameters = dict[str, list[str]]

_FORM = "application/x-www-form-urlencoded"
_DIRECT = "application/sparql-query"
#: Functions whose value differs from run to run. A false alarm costs only a place in the cache.
_VOLATILE = re.compile(r"(?:NOW|RAND|UUID)\s*[(#]", re.IGNORECASE)


@blueprint.route("/sparql", methods=["GET", "POST"], strict_slashes=False)
def sparql() -> Response:
    parameters = _parameters()
    if "update" in parameters:
        abort(403, READ_ONLY)
    texts = parameters.get("query", [])
    if not texts and request.method != "POST":
        return represent(edition().remember(service_description), negotiate(), pages.editor)
    if len(texts) != 1:
        abort(400, f"A request must hold exactly one query, and this one holds {len(texts)}")
    query = Query(
        texts[0].removeprefix("\ufeff"),
        *_media_types(parameters),
        default_graphs=tuple(parameters.get("default-graph-uri", ())),
        named_graphs=tuple(parameters.get("named-graph-uri", ())),
    )
    response = _response(current_app.extensions["engine"].answer(edition().snapshot, query))
    if _VOLATILE.search(query.text):
        response.headers["Cache-Control"] = "no-store"
    return response


def _parameters() -> Parameters:
    """The parameters of the URL and of the body; a query sent directly counts as `query`."""
    try:
        parameters = _decoded(request.query_string)
        if request.method == "POST":
            for name, values in _posted().items():
                parameters.setdefault(name, []).extend(values)
    except UnicodeDecodeError:
        abort(400, "The request is not valid UTF-8")
    return parameters


def _posted() -> Parameters:
    if request.mimetype == "application/sparql-update":
        abort(403, READ_ONLY)
    if request.mimetype not in (_FORM, _DIRECT):
        abort(415, f"A query is posted as {_DIRECT} or as {_FORM}")
    if request.mimetype_params.get("charset", "utf-8").lower() not in ("utf-8", "utf8"):
        abort(415, "A query must be in UTF-8")
    # In a form, each byte of the query may take three, and other fields come with it.
    limit = app_settings().max_query_bytes * (3 if request.mimetype == _FORM else 1) + 4096
    request.max_content_length = limit + 1
    try:
        body = request.get_data(cache=False)
    except RequestEntityTooLarge:
        raise too_long(app_settings()) from None
    if len(body) > limit:  # Werkzeug cuts a chunked body at the limit, without a word.
        raise too_long(app_settings())
    return _decoded(body) if request.mimetype == _FORM else {"query": [body.decode()]}


def _decoded(form: bytes) -> Parameters:
    return parse_qs(form.decode(), errors="strict")


def _media_types(parameters: Parameters) -> tuple[str | None, str | None]:
    """The types for a table and for a graph. `format` lets a link do what `Accept` does."""
    table, graph = NAMED_FORMATS.get(parameters.get("format", [""])[0], (None, None))
    return table or accepted(tuple(TABLE_FORMATS)), graph or accepted(tuple(GRAPH_FORMATS))


def _response(answer: Answer) -> Response:
    if isinstance(answer.body, bytes):
        return Response(answer.body, mimetype=answer.media_type)
    return Response(
        FileWrapper(answer.body, buffer_size=256 * 1024),
        headers={"Content-Length": str(os.fstat(answer.body.fileno()).st_size)},
        mimetype=answer.media_type,
        direct_passthrough=True,
    )
