"""`lodkin serve` on loopback, and a plain client for it."""

import http.client
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.programs import free_port, running


@contextmanager
def server(store, *flags, port=None, **options):
    """Serve `store` itself, by default in one process; give that process and its URL."""
    port = port or free_port()
    command = [sys.executable, "-m", "lodkin", "serve", "--store", store, "--port", port]
    options.setdefault("stdout", subprocess.DEVNULL)
    with running([*command, "--workers", 1, *flags], port, **options) as process:
        yield process, f"http://127.0.0.1:{port}/"


@contextmanager
def serving(store, *flags, **options):
    """Serve a copy of `store`, since serving may mint it again; give the server's URL."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(store, Path(folder) / "store")
        with server(copy, *flags, **options) as (_, url):
            yield url


def fetch(url, body=None, *, method=None, **headers):
    """One request, following no redirect. The response has its whole body as `data`."""
    parts = urlsplit(url)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        target = parts._replace(scheme="", netloc="").geturl()
        connection.request(method or ("POST" if body else "GET"), target, body, headers)
        response = connection.getresponse()
        response.data = response.read()
    return response


def ask(url, query, accept="text/csv", **headers):
    form = "application/x-www-form-urlencoded"
    body = urlencode({"query": query})
    return fetch(url + "sparql", body, Content_Type=form, Accept=accept, **headers)
