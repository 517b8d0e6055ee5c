"""The package's query files, as they stand."""

import re
from pathlib import Path

import pyoxigraph as ox
import pytest

import lodkin

FILES = sorted(Path(lodkin.__file__).parent.rglob("*.rq"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_query_opens_with_its_question_and_parses(file):
    text = file.read_text(encoding="utf-8")
    assert re.match(r"(# .*\n)*?# .*\?", text)
    ox.Store().query(text)
