from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from lodkin.web.pages import regions, spelling
from lodkin.web.pages.lettering import Sheet
from lodkin.web.pages.markup import outside

TEXT = st.text("ab<>&\"'/:= ", max_size=30)
SCHEMES = ["http://a", "HTTPS://a", "javascript:", " javascript:", "data:", "//a", "vbscript:"]


@given(st.sampled_from(SCHEMES), TEXT, TEXT)
def test_a_crawled_iri_is_one_element_and_a_link_only_to_the_web(scheme, rest, label):
    (element,) = BeautifulSoup(outside(scheme + rest, "x" + label), "html.parser").find_all()
    assert element.string == "x" + label
    assert set(element.attrs) <= {"class", "href", "rel"}
    assert element.get("href") == (scheme + rest if scheme.lower().startswith("http") else None)


@given(st.text(), st.integers(1, 50))
def test_an_opening_keeps_to_its_length(text, length):
    assert len(spelling.opening(text, length)) <= length + 1


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 100)), max_size=30))
def test_labels_stay_on_the_sheet_and_off_one_another(points):
    sheet = Sheet(200, 100, [])
    labels = list(filter(None, (sheet.write("label", 10, x, y, [2, 12]) for x, y in points)))
    assert bool(labels) == bool(points)
    assert all(13 <= label.x <= 187 and 8 <= label.y <= 100 for label in labels)
    assert all(abs(a.x - b.x) >= 26 or abs(a.y - b.y) >= 9 for a, b in combinations(labels, 2))


@pytest.mark.parametrize("seed", range(3))
def test_a_heap_of_dots_is_spread_out(seed):
    heap = np.random.default_rng(seed).integers(0, 3, (100, 2)).astype(float)
    assert pdist(regions.nudged(heap, 9)).min() > 7
