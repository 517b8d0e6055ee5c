"""The catalogue, its datasets and its topics, as Linked Data."""

from collections.abc import Callable
from functools import cached_property
from urllib.parse import quote

import pyoxigraph as ox
from flask import Blueprint, Response, current_app, make_response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Gone, NotFound

from lodkin.publish import paths
from lodkin.web.context import current_context
from lodkin.web.description import ResourceDescription
from lodkin.web.harvest import catalog_page
from lodkin.web.negotiation import HTML, SUFFIX, SUFFIX_OF, SUFFIXES, negotiate, rdf_response
from lodkin.web.pages import lookups
from lodkin.web.pages import views as pages
from lodkin.web.pages.node import Node, node_at

blueprint = Blueprint("resources", __name__)

_LINKED_SUFFIXES = ("html", "ttl", "jsonld", "rdf", "nt")


class NoSuchDataset(NotFound):
    """A 404 that carries what its page offers instead: likely datasets, and words to search for."""

    def __init__(self, name: str, message: str = "There is no such dataset") -> None:
        super().__init__(message)
        self._typed, self.words = name, name.replace("-", " ")[:100]

    @cached_property
    def suggestions(self) -> list[Node]:
        """Looked up only for a page, as other clients get one line."""
        slugs = lookups.titled(self.words) + current_context().index.suggest(self._typed)
        return [node_at(paths.dataset(slug)) for slug in dict.fromkeys(slugs)]


@blueprint.before_app_request
def _forgive_address() -> ResponseReturnValue | None:
    """Redirect what is a route but for capitals or a closing slash; else suggest datasets."""
    if not isinstance(request.routing_exception, NotFound):
        return None
    path = request.path.strip("/").lower()
    path = "" if path in ("dataset", "datasets") else path
    if current_app.url_map.bind("").test("/" + path, "GET") and request.method in ("GET", "HEAD"):
        query = quote(request.query_string, safe="%&=+")
        return redirect(_location(path) + "?" * bool(query) + query, 301)
    raise NoSuchDataset(path.rpartition("/")[2], "There is no such page")


@blueprint.get("/")
@blueprint.get(f"/index.{SUFFIX}")
def catalogue(suffix: str | None = None) -> ResponseReturnValue:
    """Serve the catalogue: the home page, or as RDF the first page of `/catalog`."""
    media_type = SUFFIXES[suffix] if suffix else negotiate()
    response = make_response(pages.home()) if media_type == HTML else catalog_page(media_type)
    return with_alternates(response, "index")


@blueprint.get("/<any(dataset, topic):kind>/<path:name>")
def resource(kind: str, name: str) -> ResponseReturnValue:
    """Redirect a dataset's or topic's IRI by `Accept` (303), or serve a path with a suffix.

    Capitals and a closing slash are forgiven, with a 301.
    """
    typed, name = name, name.strip().rstrip("/").lower()
    name, dot, suffix = name.partition(".")
    path = f"{kind}/{name}"
    if (dot and suffix not in SUFFIXES) or not _is_described(path):
        return _retired(kind, name, dot + suffix)
    if typed != name + dot + suffix:
        return redirect(_location(path + dot + suffix), 301)
    if not suffix:
        return redirect(_location(f"{path}.{SUFFIX_OF[negotiate()]}"), 303)
    description = current_context().description(path)
    return with_alternates(represent(description, SUFFIXES[suffix], pages.resource_page), path)


def represent(
    description: ResourceDescription, media_type: str, page: Callable[[ResourceDescription], str]
) -> Response:
    """Respond with a description: rendered by `page` for HTML, and else serialised as RDF."""
    if media_type == HTML:
        return make_response(page(description))
    return rdf_response(description.triples, media_type)


def with_alternates(response: Response, path: str) -> Response:
    """Name the documents that say the same in other formats."""
    location = _location(path)
    response.headers["Link"] = ", ".join(
        f'<{location}.{suffix}>; rel="alternate"; type="{SUFFIXES[suffix]}"'
        for suffix in _LINKED_SUFFIXES
    )
    return response


def _location(path: str) -> str:
    """A reference without a host, which is right by whichever name the client reached us."""
    return quote(f"{request.script_root}/{path}")


def _is_described(path: str) -> bool:
    if "#" in path:
        return False
    try:
        subject = ox.NamedNode(current_context().base_url + path)
    except ValueError:
        return False
    return next(current_context().graph.quads_for_pattern(subject, None, None), None) is not None


def _retired(kind: str, name: str, ending: str) -> ResponseReturnValue:
    manifest = current_context().snapshot.manifest
    if kind == "topic":
        return _retired_topic(name, ending)
    if name in manifest.moved:
        return redirect(_location(paths.dataset(manifest.moved[name]) + ending), 301)
    if name in manifest.gone:
        raise Gone("This dataset has been removed from the catalogue")
    raise NoSuchDataset(name.partition("/")[0])


def _retired_topic(name: str, ending: str) -> ResponseReturnValue:
    manifest = current_context().snapshot.manifest
    scheme = name.partition("/")[0]
    if scheme in manifest.retired_models:
        raise Gone("This topic belongs to an earlier model; the catalogue has changed since")
    for number, successor in manifest.retired_topics.items():
        if name == f"{manifest.topic_model}/{number}":
            if successor is None:
                raise Gone("This topic is retired: the catalogue has none like it any more")
            return redirect(_location(paths.topic(scheme, successor) + ending), 301)
    if (
        name == manifest.topic_model
        and manifest.retired_topics
        and not _is_described(f"topic/{name}")
    ):
        raise Gone("The catalogue has no topics any more")
    raise NotFound("There is no such topic")
