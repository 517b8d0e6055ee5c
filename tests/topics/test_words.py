import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lodkin.topics.words import STOP_WORDS, term_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("possibleDrug", "possible drug"),
        ("TOTAL_AMOUNT_2013", "total amount"),
        ("XMLSchema x2 id", "xml schema"),
        ("name of the type, value and date", "name type value date"),
        ("fire bill interest system", "fire bill interest system"),
        ("početObyvatel", "počet obyvatel"),
        (unicodedata.normalize("NFD", "annéeCréation"), "année création"),
        ("ΌνομαΠόλης", "όνομα πόλης"),
        ("जनसंख्या اسم_المدينة", "जनसंख्या اسم المدينة"),
        ("人口 density", "density 人口"),
        ("이름", "이름"),
        ("42 _ %", ""),
        ("sequence " + "acgt" * 20, "sequence"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_a_label_wins_over_the_local_name():
    term = "http://purl.obolibrary.org/obo/RO_0002200"
    assert term_words(term, {term: "has phenotype"}) == ("phenotype",)
    assert term_words(term, {}) == ()


def test_a_local_name_is_percent_decoded():
    assert term_words("http://example.org/ns#dur%C3%A9e%20totale", {}) == ("durée", "totale")


@given(st.text())
def test_any_text_gives_clean_words(text):
    for word in words(text):
        assert word not in STOP_WORDS
        assert word.split() == [word]
        assert not any(sign in "0123456789_" for sign in word)
