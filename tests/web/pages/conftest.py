import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lodkin import api
from tests.programs import missing
from tests.web.apps import client_of
from tests.web.pages import awkward, varied
from tests.web.pages.chromium import chromium, emulate
from tests.web.pages.reading import BASE

#: Where `.ci/install-programs` puts it.
YASGUI = Path("/usr/local/lib/lodkin-programs/node/node_modules/@zazuko/yasgui/build")


@pytest.fixture(scope="session")
def prefixed_store(example_store, tmp_path_factory):
    """The example, under a base URL with a path."""
    store = shutil.copytree(example_store, tmp_path_factory.mktemp("prefixed") / "store")
    api.rebase(api.Settings(store=store), BASE)
    return store


@pytest.fixture(scope="session")
def site(prefixed_store):
    with client_of(prefixed_store, page_size=8) as client:
        yield client


@pytest.fixture(scope="session")
def awkward_store(lodkin, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    awkward.write(folder)
    flags = ["--no-follow", "--no-embeddings", "--workers", 1, "--base-url", BASE]
    lodkin("crawl", *flags, "catalogue.ttl", cwd=folder)
    return folder / "lodkin-store"


@pytest.fixture(scope="session")
def awkward_site(awkward_store):
    with client_of(awkward_store, embeddings=False) as client:
        yield client


@pytest.fixture(scope="session")
def varied_store(tmp_path_factory):
    return varied.crawl(tmp_path_factory.mktemp("varied"))


@pytest.fixture(scope="session")
def varied_site(varied_store):
    with client_of(varied_store, embeddings=False) as client:
        yield client


class CrossOrigin(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """A folder, and the URL at which another origin serves it."""
    folder = tmp_path_factory.mktemp("mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(CrossOrigin, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def started():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(started):
    emulate(started)
    started.get("about:blank")  # Or an address that differs only in its fragment loads nothing.
    started.get_log("browser")
    return started


@pytest.fixture
def yasgui(mirror):
    if not YASGUI.is_dir():
        missing("YASGUI is not installed")
    for name in ("yasgui.min.js", "yasgui.min.css"):
        shutil.copy(YASGUI / name, mirror[0])
    return mirror[0]
