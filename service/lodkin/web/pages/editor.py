"""The query editor: a plain form that becomes YASGUI, and the plain form's results."""

import io
from itertools import islice
from typing import Any
from urllib.parse import urlencode

import pyoxigraph as ox
from flask import abort, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from lodkin.namespaces import PREFIXES
from lodkin.sparql.engine import Answer, too_long
from lodkin.sparql.request import Query, QueryError
from lodkin.web.context import app_settings, current_context
from lodkin.web.description import ResourceDescription
from lodkin.web.pages import crawl_status, lookups, security_policy
from lodkin.web.pages.examples import examples
from lodkin.web.pages.limits import plain_limits

#: Of the files in the npm package @zazuko/yasgui 4.6.2.
YASGUI_INTEGRITY = {
    "yasgui.min.js": "sha384-PHnh6NwOkxapuqrOSGWoU3gL5yzpM3UyH8b61pBZa2CGVBIx3zaMRua0OjVzxTE5",
    "yasgui.min.css": "sha384-XrXS+j7Q5QPO5/8oDm3teEl9OpxieOPoG+28Qw1GpFjZcEGvZw++uYGBsSy/E3df",
}

_TABLE, _GRAPH = ox.QueryResultsFormat.JSON, ox.RdfFormat.N_TRIPLES
_TABLE_QUERIES = {file.stem: file for file in (lookups.QUERIES / "tables").glob("*.rq")}
_OPENING_EXAMPLE = "why-similar"
#: Proxies commonly refuse a request line of 8 kB.
_MAX_URL_CHARACTERS = 6000


def editor(description: ResourceDescription) -> str:
    """The form, holding an `example`, or the query behind a `table` of the page `about` a thing."""
    if table := request.args.get("table"):
        text = _table_query(table, request.args.get("about", ""))
    else:
        text = _example_query(request.args.get("example"))
    return _page(text, yasgui=_yasgui_files() if app_settings().yasgui else {})


def results() -> ResponseReturnValue:
    """The form again, with the first rows of the answer to its `query`.

    A posted query is sent on to a URL that holds it, for sharing, reloading and going back.
    """
    text = _typed()
    if request.method == "POST" and len(url := urlencode({"query": text})) <= _MAX_URL_CHARACTERS:
        return redirect(f"{request.script_root}/query?{url}", 303)
    text = text if text.strip() else _example_query(None)
    headers = {"Cache-Control": "no-store"}
    query = Query(text, _TABLE.media_type, _GRAPH.media_type)
    try:
        answer = current_app.extensions["engine"].answer(
            current_context().snapshot, query, request.remote_addr or ""
        )
    except QueryError as error:
        return _page(text, problem=plain_limits(error.message)), error.status, headers
    columns, rows = _table(answer)
    return _page(text, columns=columns, rows=rows, is_graph=_is_graph(answer)), headers


def _table_query(table: str, about: str) -> str:
    """The query behind a table, in which `this:` is the thing at the path `about`."""
    try:
        file, thing = _TABLE_QUERIES[table], ox.NamedNode(current_context().base_url + about)
    except (KeyError, ValueError):
        abort(404, "There is no such table")
    text = file.read_text(encoding="utf-8").replace("<urn:example:this>", str(thing))
    return crawl_status.narrowed(text) if table == "status" else text


def _typed() -> str:
    # In a form, each byte of the query may take three.
    limit = len("query=") + 3 * app_settings().max_query_bytes
    request.max_content_length = request.max_form_memory_size = limit
    try:
        return request.values.get("query", "")
    except RequestEntityTooLarge:
        abort(413, too_long(app_settings()).message)


def _page(text: str, **variables: Any) -> str:
    return render_template(
        "editor.html",
        text=text,
        endpoint=current_context().base_url + "sparql",
        prefixes=PREFIXES,
        examples=examples(),
        **variables,
    )


def _example_query(name: str | None) -> str:
    """The query of the example with this name, or else of the one that the editor opens with."""
    # That one asks about a dataset, and so is not offered in an empty catalogue.
    name = name or (_OPENING_EXAMPLE if _OPENING_EXAMPLE in examples() else "topics")
    if name not in examples():
        abort(404, "There is no such example")
    return f"# {examples()[name].question}\n{examples()[name].query}"


def _yasgui_files() -> dict[str, tuple[str, str]]:
    """Let this page load YASGUI, and give each file's URL and hash."""
    folder = app_settings().yasgui_url.rstrip("/") + "/"
    source = "" if folder.startswith("/") else folder
    security_policy.allow(
        {
            "script-src": f"'self' {source}",
            # YASGUI sets styles on its elements, and draws its icons from data.
            "style-src": f"'self' 'unsafe-inline' {source}",
            "img-src": "'self' data:",
            "connect-src": "'self'",
        }
    )
    return {name: (folder + name, digest) for name, digest in YASGUI_INTEGRITY.items()}


def _is_graph(answer: Answer) -> bool:
    return answer.media_type == _GRAPH.media_type


def _table(answer: Answer) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns, and one more row than is shown if there is one."""
    limit = app_settings().max_shown_rows + 1
    with io.BytesIO(answer.body) if isinstance(answer.body, bytes) else answer.body as body:
        if _is_graph(answer):
            quads = islice(ox.parse(body, _GRAPH), limit)
            return ["subject", "predicate", "object"], [tuple(quad.triple) for quad in quads]
        parsed = ox.parse_query_results(body, _TABLE)
        if isinstance(parsed, ox.QueryBoolean):
            return ["answer"], [(ox.Literal(bool(parsed)),)]
        columns = [variable.value for variable in parsed.variables]
        return columns, [tuple(solution) for solution in islice(parsed, limit)]
