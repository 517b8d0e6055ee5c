import pytest

from lodkin.read import batch
from tests.read.dumps import Reader


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)


@pytest.fixture
def batch_per_file(monkeypatch):
    """Lets small files stand for the many batches of a large dump."""
    monkeypatch.setattr(batch, "_SMALL_BYTES", 0)
