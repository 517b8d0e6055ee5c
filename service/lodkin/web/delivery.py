"""What every response gets on its way out: CORS, compression and an ETag."""

import hashlib
import io
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import chain
from typing import IO, Any, NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.http import HTTP_STATUS_CODES, parse_accept_header, parse_etags, unquote_etag
from werkzeug.wsgi import ClosingIterator, FileWrapper

from lodkin.web.cache import Reply

RETRY_AFTER_SECONDS = 5

_EVERY_RESPONSE = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "ETag, Link, Retry-After",
    "Cache-Control": "no-cache",
    "Vary": "Accept, Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
_PREFLIGHT = {
    "Access-Control-Allow-Headers": "*, Authorization",
    "Access-Control-Allow-Methods": "GET, HEAD, POST",
    "Access-Control-Max-Age": "86400",
}
_ALREADY_COMPRESSED = ("application/gzip", "font/", "image/png", "image/jpeg")
_MIN_COMPRESSED_BYTES = 1000
_MIN_DOWNLOAD_BYTES = 4 << 20
#: zlib's window size that asks for the gzip format.
_GZIP = 31


class Draft(NamedTuple):
    """A response that is yet to be finished."""

    status: str
    headers: dict[str, str]
    #: Chunks of bytes, with a `close` method.
    body: Any

    @property
    def length(self) -> int:
        return int(self.headers.get("Content-Length", 0))

    @property
    def is_download(self) -> bool:
        return self.length >= _MIN_DOWNLOAD_BYTES

    @property
    def is_storable(self) -> bool:
        lasting = self.status.startswith(("200", "301", "303"))
        return lasting and "no-store" not in self.headers.get("Cache-Control", "")


def draft_of(status: int, headers: dict[str, str], file: IO[bytes]) -> Draft:
    length = {"Content-Length": str(file.seek(0, io.SEEK_END))}
    file.seek(0)
    body = FileWrapper(file, buffer_size=256 * 1024)
    return Draft(f"{status} {HTTP_STATUS_CODES[status]}", headers | length, body)


def refusal(status: int, message: str) -> Draft:
    headers = {"Content-Type": "text/plain; charset=utf-8"}
    if status == 503:
        headers["Retry-After"] = str(RETRY_AFTER_SECONDS)
    return draft_of(status, headers, io.BytesIO(f"{message}\n".encode()))


def finished(draft: Draft, environ: WSGIEnvironment) -> Reply:
    with closing(draft.body):
        body = b"".join(draft.body)
    headers = _EVERY_RESPONSE | draft.headers
    if environ["REQUEST_METHOD"] == "OPTIONS":
        headers |= _PREFLIGHT
    if _should_compress(draft, environ):
        body = zlib.compress(body, 4, _GZIP)
        headers |= {"Content-Encoding": "gzip", "Content-Length": str(len(body))}
        headers.pop("ETag", None)
    etag = None
    if draft.status.startswith("200") and draft.is_storable:
        digest = hashlib.sha256(headers["Content-Type"].encode() + body).hexdigest()[:32]
        etag = headers.setdefault("ETag", f'"{digest}"')
    return Reply(draft.status, list(headers.items()), body, etag)


def send(reply: Reply, environ: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    method, known = environ["REQUEST_METHOD"], environ.get("HTTP_IF_NONE_MATCH")
    if known and method != "POST" and _is_among(reply.etag, known):
        start("304 Not Modified", [h for h in reply.headers if not h[0].startswith("Content-")])
        return []
    start(reply.status, reply.headers.copy())
    return [] if method == "HEAD" else [reply.body]


class Downloads:
    """Streams large responses. Each holds a thread while its client reads, so they are counted."""

    def __init__(self, limit: int) -> None:
        self._free = threading.Semaphore(limit)
        self._busy = f"Busy, try again: at max_downloads ({limit})"

    def send(self, draft: Draft, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if not self._free.acquire(blocking=False):
            draft.body.close()
            return send(finished(refusal(503, self._busy), environ), environ, start)
        headers, chunks = _EVERY_RESPONSE | draft.headers, draft.body
        if _should_compress(draft, environ):
            del headers["Content-Length"]
            headers["Content-Encoding"] = "gzip"
            chunks = _compressed(draft.body)
        start(draft.status, list(headers.items()))
        if environ["REQUEST_METHOD"] == "HEAD":
            chunks = ()
        return ClosingIterator(chain(chunks), [draft.body.close, self._free.release])


def _is_among(etag: str | None, header: str) -> bool:
    value = unquote_etag(etag)[0]
    return value is not None and parse_etags(header).contains_weak(value)


def _should_compress(draft: Draft, environ: WSGIEnvironment) -> bool:
    return (
        draft.length >= _MIN_COMPRESSED_BYTES
        and draft.status.startswith("200")
        and _takes_gzip(environ.get("HTTP_ACCEPT_ENCODING", ""))
        and not draft.headers["Content-Type"].startswith(_ALREADY_COMPRESSED)
    )


@lru_cache(maxsize=32)
def _takes_gzip(accept_encoding: str) -> bool:
    return parse_accept_header(accept_encoding).quality("gzip") > 0


def _compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(1, wbits=_GZIP)
    yield from filter(None, map(compressor.compress, chunks))
    yield compressor.flush()
