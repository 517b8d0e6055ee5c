"""The scanner and pyoxigraph agree, on generated lines and on the W3C suites."""

import re

import numpy as np
import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lodkin.errors import SourceError
from lodkin.namespaces import XSD
from lodkin.read.batch import Batch
from lodkin.read.keys import PADDING, term_key, term_keys
from lodkin.read.scanner import scan
from tests.w3c import suite_files

NQUADS = ox.RdfFormat.N_QUADS


def scanned(text, trusted=False):
    """The triples that the scanner takes, as text."""
    padded = text + PADDING
    keys, spans, _, _ = scan(np.frombuffer(padded, np.uint8), trusted, 0)
    batch, rows = Batch(padded, keys, spans), np.arange(len(keys))
    return list(zip(*(batch.terms(place, rows) for place in range(3)), strict=True))


def parsed(text, lenient=True):
    return [tuple(map(str, quad.triple)) for quad in ox.parse(text, NQUADS, lenient=lenient)]


def murmur_64a(data):
    multiplier, mask = 0xC6A4A7935BD1E995, 2**64 - 1
    state = len(data) * multiplier & mask
    for start in range(0, len(data), 8):
        word = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            word = word * multiplier & mask
            word = (word ^ word >> 47) * multiplier & mask
        state = (state ^ word) * multiplier & mask
    state = (state ^ state >> 47) * multiplier & mask
    return state ^ state >> 47


def joined(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map("".join)


def strings(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=6).map("".join)


WIDE = ("é", "\x80", "語", "\ufffd", "😀")
IRIS = joined("<", st.sampled_from(["http://a.org/", "x:"]), strings(*"a/#%^|{", *WIDE), ">")
BLANKS = joined("_:", st.sampled_from(["a", "1", "a-b", "a_", "a.b", "é"]))
LITERALS = joined(
    '"',
    strings(*"a <>#.@^'", '\\"', "\\\\", "\\n", "\\t", "\\u0041", "\t", "\x7f", "\uffff", *WIDE),
    '"',
    st.sampled_from(["", "@en", "@en-gb", "@en-GB", "@ar--rtl", "^^<x:t>", f"^^<{XSD}string>"]),
)
GAPS = st.sampled_from([" ", " ", "\t", "  ", ""])
LINES = joined(
    GAPS,
    IRIS | BLANKS,
    GAPS,
    IRIS,
    GAPS,
    IRIS | BLANKS | LITERALS,
    GAPS,
    st.just("") | IRIS,
    GAPS,
    st.sampled_from([".", ". ", ". # x"]),
)


@settings(max_examples=400)
@given(LINES, st.lists(st.tuples(st.integers(0, 80), st.binary(max_size=2)), max_size=2))
def test_what_the_scanner_takes_is_what_pyoxigraph_reads(line, damage):
    text = bytearray(line.encode())
    for position, replacement in damage:
        text[position : position + 1] = replacement.translate(None, b"\r\n")
    if taken := scanned(bytes(text)):
        assert taken == parsed(bytes(text))


@settings(max_examples=200)
@given(LINES)
def test_what_pyoxigraph_writes_is_scanned_back(line):
    written = ox.serialize(ox.parse(line, NQUADS, lenient=True), format=NQUADS)
    assert scanned(written, trusted=True) == parsed(line)


@pytest.mark.parametrize(
    "line",
    [
        '<x:s> <x:p> "plain \\"語\\" 😀"@en-gb <x:g> .',
        "_:a\t<x:é>\t_:b . # comment\r",
        f'<x:s><x:p>"a"^^<{XSD}string>.',
    ],
)
def test_plain_lines_are_not_left_to_pyoxigraph(line):
    assert scanned(line.encode()) == parsed(line) != []


@pytest.mark.parametrize(
    "damage",
    [b"\xc0\x80", b"\xe0\x80\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe8\xaa", b"\xff"],
)
def test_ill_formed_utf8_is_not_taken(damage):
    assert scanned(b'<x:s> <x:p> "%s" .\n<x:s%s> <x:p> "" .' % (damage, damage)) == []


@given(st.text())
def test_a_key_is_murmur_hash_with_the_kind_in_its_lowest_bits(text):
    literal = str(ox.Literal(text))
    assert term_key(literal) == murmur_64a(literal.encode()) & ~3 | 2


def test_keys_never_change():
    assert term_keys(["<http://example.org/a>"]).tolist() == [0xA642D20B9E4A15AC]


#: Invalid files that are read all the same: for an untidy IRI, or because they are valid Turtle.
TOLERATED = re.compile(r"bad-(uri-0[16789]|num-0\d|string-0[2345]|struct-01)\.")


@pytest.mark.parametrize("suite", ["rdf-n-triples", "rdf-n-quads"])
def test_w3c_suite(shared_data, read, suite):
    files = suite_files(shared_data, suite)
    manifest = ox.Store()
    manifest.load(files["manifest.ttl"], ox.RdfFormat.TURTLE, base_iri="http://a.org/")
    action = "<http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#action>"
    cases = list(manifest.query(f"SELECT ?type ?file {{ ?test a ?type; {action} ?file }}"))
    assert len(cases) > 60
    for kind, file in cases:
        name = file.value.rpartition("/")[2]
        is_valid = "Positive" in kind.value
        try:
            profile = read.profile(files[name], name)
            triples, problems = profile.triples.value, profile.problem_count
        except SourceError:
            triples, problems = 0, int(not is_valid)
        if is_valid:
            expected = parsed(files[name], lenient=False)
            assert (triples, problems) == (len(set(expected)), 0), name
            assert set(scanned(files[name])) <= set(expected), name
            if expected:
                keys = {tuple(term_keys(triple).tolist()) for triple in expected}
                assert read.keys(files[name], name) == keys, name
        else:
            assert bool(problems) != bool(TOLERATED.search(name)), name
