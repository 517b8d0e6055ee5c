"""The app in this process."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from werkzeug.serving import make_server

from lodkin.settings import Settings
from lodkin.web.app import create_app


@contextmanager
def client_of(store, change=None, **settings):
    app = create_app(Settings(store=store, **settings), change)
    try:
        yield app.test_client()
    finally:
        for pool in app.extensions["workers"].values():
            pool.retire()


@contextmanager
def on_loopback(client):
    """Give an origin at which a browser reaches the client's app, with no process to start."""
    with make_server("127.0.0.1", 0, client.application, threaded=True) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def busy(client, folder):
    """Keep the worker that reads uploads waiting for a pipe."""
    pool, pipe = client.application.extensions["workers"]["uploads"], folder / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as threads:
        threads.submit(pool.run, Path.read_text, pipe)
        with pipe.open("w"):  # Returns once the job has opened the other end.
            yield


def select(client, query, accept="text/csv", **headers):
    return client.post("/sparql", data={"query": query}, headers={"Accept": accept, **headers})
