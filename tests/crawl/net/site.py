"""A web server on loopback that behaves, or misbehaves, as each test tells it to."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lodkin.crawl.net.client import Client
from lodkin.crawl.net.hosts import HOSTS
from lodkin.crawl.net.policy import Policy
from lodkin.crawl.net.urls import host_of
from lodkin.errors import SourceError


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    headers: Message
    body: bytes
    at: float
    client_port: int


def reply(body=b"", status=200, **headers):
    """A route with a fixed answer. `Content_Type` stands for `Content-Type`; `None` omits one."""
    body = body.encode() if isinstance(body, str) else body

    def answer(handler):
        unchanged = "ETag" in headers and handler.headers["If-None-Match"] == headers["ETag"]
        content = b"" if unchanged else body
        handler.send_response(304 if unchanged else status)
        sent = {"Content_Length": len(content)} | headers
        for name, value in sent.items():
            if value is not None:
                handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(content)
        if sent["Content_Length"] != len(content):
            handler.close_connection = True

    return answer


def in_turn(*routes):
    """A route that answers as each of `routes` does once, and then as the last."""
    waiting = list(routes)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site, port = self.server, self.client_address[1]
        site.seen.append(
            Seen(self.command, self.path, self.headers, self.body, time.monotonic(), port)
        )
        route = site.routes.get(self.path) or site.routes.get(self.path.partition("?")[0])
        (route or reply(status=404))(self)

    def do_POST(self):
        self.do_GET()

    def handle(self):
        with suppress(OSError):  # The client hangs up on a route that misbehaves.
            super().handle()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`routes` maps a path, with or without its query, to a function of the request's handler."""

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        self.routes, self.seen = {}, []
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def server_bind(self):
        # HTTPServer would look up its own name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        # A later site may get the same port, and must not inherit this one's rules.
        HOSTS.pop(host_of(self.origin), None)


def client_for(source, settings):
    """The client of a job for a URL that the user gave."""
    return Client(settings, Policy.of(settings, [source]).for_source(source))


@contextmanager
def fails(reason, match=None):
    with pytest.raises(SourceError, match=match) as caught:
        yield caught
    assert caught.value.reason is reason, caught.value
