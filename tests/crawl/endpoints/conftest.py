from types import SimpleNamespace

import pytest

from lodkin.read.dump import DumpFile, read_dump
from lodkin.settings import Settings
from tests.crawl.endpoints.library import ROW_CAP, library
from tests.crawl.net.site import Site
from tests.programs import oxigraph_server


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The library, whole and in two halves that overlap, with the profile of the dump."""
    folder, lines = tmp_path_factory.mktemp("library"), library()
    parts = {"whole": lines, "first": lines[:600], "second": lines[400:]}
    paths = {name: folder / f"{name}.nt" for name in parts}
    profiles = {}
    for name, part in parts.items():
        paths[name].write_text("".join(f"{line} .\n" for line in part), encoding="utf-8")
        profiles[name] = read_dump([DumpFile(paths[name], name)], Settings()).profile
    assert len(profiles["whole"].properties) > ROW_CAP
    return SimpleNamespace(**paths, lines=parts, profiles=profiles, profile=profiles["whole"])


@pytest.fixture(scope="session")
def oxigraph(data, tmp_path_factory):
    with oxigraph_server(tmp_path_factory.mktemp("oxigraph"), data.whole) as url:
        yield url


@pytest.fixture
def proxy():
    with Site() as site:
        yield site
