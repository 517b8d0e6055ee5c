"""WSGI middleware ahead of Flask: pins the snapshot, answers from the cache, finishes responses."""

import io
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from lodkin.settings.serve import ServeSettings
from lodkin.web import delivery
from lodkin.web.cache import Key
from lodkin.web.edition import EDITION, Edition
from lodkin.web.endpoint import Endpoint
from lodkin.web.live import Live
from lodkin.web.operations import Metrics

_MAX_CACHED_QUERY_BYTES = 64 * 1024
_MAX_DRAINED_MEGABYTES = 256


class Front:
    def __init__(
        self,
        app: WSGIApplication,
        endpoint: Endpoint,
        live: Live,
        metrics: Metrics,
        settings: ServeSettings,
    ) -> None:
        self._app = app
        self._endpoint = endpoint
        self._live = live
        self._metrics = metrics
        self._downloads = delivery.Downloads(settings.max_downloads)

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        edition = self._live.edition()
        key = _cache_key(environ)
        if key and (reply := edition.cache.get(key)):
            self._metrics.cache_hits.inc()
            return delivery.send(reply, environ, start)

        started, pinned = time.perf_counter(), _pinned(environ, edition)
        draft = self._endpoint.respond(pinned, edition.snapshot) or self._ask_flask(pinned)
        self._metrics.observe(pinned["PATH_INFO"], draft.status, time.perf_counter() - started)
        if draft.status.startswith("413"):
            _drain(environ["wsgi.input"])
        if draft.is_download:
            return self._downloads.send(draft, environ, start)
        reply = delivery.finished(draft, environ)
        if key and draft.is_storable:
            edition.cache.put(key, reply)
        return delivery.send(reply, environ, start)

    def _ask_flask(self, environ: WSGIEnvironment) -> delivery.Draft:
        head: list[Any] = []
        start: Any = lambda *arguments: head.extend(arguments)  # noqa: E731
        body = self._app(environ, start)
        return delivery.Draft(head[0], dict(head[1]), body)


def _cache_key(environ: WSGIEnvironment) -> Key | None:
    """All that a response depends on, or `None` for a request that is never cached."""
    body = b""
    if environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
        length = environ.get("CONTENT_LENGTH", "")
        is_query = environ["REQUEST_METHOD"] == "POST" and environ["PATH_INFO"].endswith("/sparql")
        if not (is_query and length.isdecimal() and 0 < int(length) <= _MAX_CACHED_QUERY_BYTES):
            return None
        body = environ["wsgi.input"].read(int(length))
        environ["wsgi.input"] = io.BytesIO(body)
        if len(body) < int(length):
            return None
    return (
        environ["PATH_INFO"],
        environ.get("QUERY_STRING", ""),
        environ.get("HTTP_ACCEPT", ""),
        environ.get("HTTP_ACCEPT_ENCODING", ""),
        environ.get("CONTENT_TYPE", ""),
        body,
    )


def _drain(body: InputStream) -> None:
    """Most clients read no reply before they have sent all, and would see only a broken pipe."""
    with suppress(OSError):
        for _ in range(_MAX_DRAINED_MEGABYTES):
            if not body.read(1 << 20):
                return


def _pinned(environ: WSGIEnvironment, edition: Edition) -> WSGIEnvironment:
    """The request with its edition, and with the base URL in the place of the client's host."""
    # WSGI spells the bytes of a path as Latin-1.
    prefix = unquote(edition.base.path, "latin-1").rstrip("/")
    path, method = environ["PATH_INFO"], environ["REQUEST_METHOD"]
    if (path + "/").startswith(prefix + "/"):  # A proxy may pass the prefix on, or strip it.
        path = path.removeprefix(prefix) or "/"
    return environ | {
        EDITION: edition,
        "HTTP_HOST": edition.base.netloc,
        "PATH_INFO": path,
        # The headers of a reply to HEAD are worked out from the body too.
        "REQUEST_METHOD": "GET" if method == "HEAD" else method,
        "SCRIPT_NAME": prefix,
        "wsgi.url_scheme": edition.base.scheme,
    }
