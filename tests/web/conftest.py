import pytest

from tests.web.apps import client_of
from tests.web.snapshots import publish


@pytest.fixture(scope="session")
def small_store(tmp_path_factory):
    store = tmp_path_factory.mktemp("small")
    publish(store, moved={"old": "a"}, gone=("lost",), retired_models=("earlier",))
    return store


@pytest.fixture(scope="session")
def small_client(small_store):
    with client_of(small_store) as client:
        yield client
