import pytest

from tests.crawl.crawling import Desk
from tests.crawl.net.site import Site


@pytest.fixture
def desk(tmp_path, monkeypatch):
    return Desk(tmp_path, monkeypatch)


@pytest.fixture
def site():
    with Site() as server:
        yield server
