import pytest

from lodkin.settings import Settings
from tests.crawl.net.site import Site, client_for


@pytest.fixture
def other():
    with Site("127.0.0.2") as site:
        yield site


@pytest.fixture
def get(tmp_path):
    """Download a URL that the user gave, or that a `source` of theirs named; give its content."""

    def download(url, source=None, **options):
        with client_for(source or url, Settings(**options)) as client:
            client.download(url, tmp_path / "download")
        return (tmp_path / "download").read_bytes()

    return download
