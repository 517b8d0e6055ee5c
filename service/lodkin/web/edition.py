"""What a request works with: the snapshot that it is pinned to, the settings and the workers."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from flask import Flask, current_app, request

from lodkin.api.index import Index
from lodkin.api.workers import Workers
from lodkin.publish import turtle
from lodkin.settings import Settings
from lodkin.store.facets import Facets
from lodkin.store.snapshots import Snapshot
from lodkin.store.statements import Passages
from lodkin.web.cache import Cache
from lodkin.web.description import Description, describe

T = TypeVar("T")

#: Where the middleware puts the edition in a request's environment.
EDITION = "lodkin.edition"


class Edition:
    """One snapshot, with all that the server has worked out from it."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.snapshot = snapshot
        self.graph = snapshot.graph
        self.base_url = snapshot.manifest.base_url
        self.base = urlsplit(self.base_url)
        self.cache = Cache(settings.cache_megabytes << 20)
        self.index = Index(snapshot, settings)
        self._remembered: dict[object, Any] = {}

    def description(self, path: str) -> Description:
        iri = self.base_url + path
        if text := self._passages.about(path):
            return Description(iri, turtle.triples([text], self.base_url))
        return describe(self.graph, iri)

    @cached_property
    def facets(self) -> Facets:
        return Facets(self.snapshot)

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.snapshot)

    def remember(self, function: Callable[["Edition"], T]) -> T:
        """Call a module-level function once for this snapshot."""
        if function not in self._remembered:
            self._remembered[function] = function(self)
        return cast(T, self._remembered[function])


def edition() -> Edition:
    """The edition that this request sees from start to end, whatever goes live meanwhile."""
    return cast(Edition, request.environ[EDITION])


def app_settings() -> Settings:
    return cast(Settings, current_app.config["SETTINGS"])


def add_workers(app: Flask, name: str, pool: Workers) -> None:
    """Keep a pool with the app, which retires its processes when a new snapshot goes live."""
    app.extensions["workers"][name] = pool


def workers(name: str) -> Workers:
    return cast(Workers, current_app.extensions["workers"][name])
