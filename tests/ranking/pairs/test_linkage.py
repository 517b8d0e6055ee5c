"""Pairs between small dumps, from their Turtle to their rows."""

import random

import numpy as np
import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lodkin.namespaces import FOAF, LOCAL_BASE, OWL, PREFIXES, SKOS
from lodkin.ranking.pairs import blocking
from lodkin.ranking.pairs.linkage import link, one_to_one
from lodkin.ranking.pairs.table import EntityTable
from lodkin.ranking.pairs.wording import PairWriter
from lodkin.read.dump import read_triples
from lodkin.read.entities import MAX_BEARERS
from lodkin.settings.read import ReadSettings
from lodkin.values.pairs import MIN_CONFIDENCE

HEADER = "".join(f"@prefix {name}: <{space}> .\n" for name, space in PREFIXES.items()) + (
    "@prefix crm: <http://www.cidoc-crm.org/cidoc-crm/> . @prefix x: <http://terms.example/> ."
    "@prefix ulan: <http://vocab.getty.edu/ulan/> ."
)
BERTHE = ':b a foaf:Person; foaf:name "Berthe Vogelsang"'


def triples(side, text):
    space = side if ":" in side else f"http://{side}.example/"
    return list(ox.parse(f"{HEADER} @prefix : <{space}> . {text}", ox.RdfFormat.TURTLE))


def table(side, text, **options):
    sketch = read_triples(triples(side, text), ReadSettings(**options), sketch=True).sketch
    return EntityTable(sketch.names.members, sketch.entities)


def everywhere(matches):
    return np.arange(len(matches.probabilities))


def pairs(ours, theirs, least=MIN_CONFIDENCE, their_side="b"):
    tables = table("a", ours), table(their_side, theirs)
    matches = link(*tables)
    found = PairWriter(*tables, "b", "", "").pairs(matches, everywhere(matches))
    return {
        tuple(iri.rpartition("/")[2] for iri in (pair.resource, pair.candidate)): pair
        for pair in found
        if pair.confidence >= least
    }


def painting(name, title, maker, year=1880):
    return f"""
        :{name} a crm:E22_Man-Made_Object; rdfs:label "{title}"; crm:P108i_was_produced_by [
            crm:P14_carried_out_by :{maker.replace(" ", "")};
            crm:P4_has_time-span [ crm:P82a_begin_of_the_begin "{year}-01-01"^^xsd:date ] ] .
        :{maker.replace(" ", "")} a crm:E39_Actor; rdfs:label "{maker}" ."""


@pytest.mark.parametrize("other", ["Film", "Song", "drugs", "Person", "Genre", "MusicAlbum"])
def test_an_artwork_is_nothing_else_of_its_name(other):
    theirs = f':t a x:{other}; rdfs:label "The Tempest" .'
    assert not pairs(painting("t", "The Tempest", "Ines Marchetti"), theirs, least=0)


def test_a_maker_tells_works_of_one_title_apart_across_vocabularies():
    ours = painting("one", "Harbour at Dusk", "Ines Marchetti")
    ours += painting("two", "Harbour at Dusk", "Tomas Ekwall")
    theirs = """:work a x:Painting; dcterms:title "Harbour at dusk"; dcterms:creator :te;
        schema:dateCreated "1880" . :te a foaf:Person; foaf:name "Ekwall, Tomas" ."""
    found = pairs(ours, theirs, least=0)
    right, wrong = found["two", "work"], found["one", "work"]
    assert right.confidence > 0.5 > 0.1 > wrong.confidence
    assert "same date (1880)" in right.evidence
    assert "different maker (ines marchetti and tomas ekwall)" in wrong.evidence
    assert "2 here and 1 there bear the name" in wrong.evidence
    assert (right.predicate, right.candidate_class) == (
        SKOS + "closeMatch",
        "http://terms.example/Painting",
    )


@pytest.mark.parametrize(
    ("ours", "theirs", "is_listed", "evidence"),
    [
        ("", "", True, "same name"),
        ('x:born "1841"', 'schema:birthDate "1841-02-03"', True, "same year of birth (1841)"),
        ('x:born "1841"', 'schema:birthDate "1842-02-03"', True, "same name"),
        ('x:born "1841"', 'x:birth [ x:date "1950" ]', False, "year of birth (1841 and 1950)"),
        ("owl:sameAs ulan:1", "skos:exactMatch ulan:2", False, "different entries in ULAN"),
        ('dcterms:created "2001"', 'dcterms:created "2020"', True, "same name"),
    ],
)
def test_facts_speak_for_and_against_a_name(ours, theirs, is_listed, evidence):
    pair = pairs(f"{BERTHE}; {ours} .", f"{BERTHE}; {theirs} .", least=0)["b", "b"]
    assert (pair.confidence >= MIN_CONFIDENCE, pair.predicate) == (is_listed, OWL + "sameAs")
    assert evidence in pair.evidence


@pytest.mark.parametrize(
    ("name", "is_candidate"),
    [
        ("Anna B. Vogelsang", True),
        ("Vogelsang, Anna", True),
        ("Anna Berthe Vogelsang (painter)", True),
        ("Anna Clara Vogelsang", False),
        ("Anna and Berthe Vogelsang", False),
    ],
)
def test_a_name_may_lose_its_middle(name, is_candidate):
    person = ':p a foaf:Person; foaf:name "{}" .'.format
    assert bool(pairs(person("Anna Berthe Vogelsang"), person(name), least=0)) == is_candidate


def test_namesakes_share_their_confidence_until_a_fact_decides():
    twins = f'{BERTHE}; x:isbn "123" . {BERTHE.replace(":b", ":c")} .'
    assert not pairs(f"{BERTHE} .", twins)
    assert set(pairs(f'{BERTHE}; dcterms:identifier "123" .', twins)) <= {("b", "b")}
    found = pairs(f'{BERTHE}; x:born "1841" .', twins + ':c x:born "1901" . :b x:born "1841" .')
    assert set(found) == {("b", "b")}


@pytest.mark.parametrize("batch", [1000, 4])
def test_among_many_namesakes_each_meets_those_with_its_facts(monkeypatch, batch):
    monkeypatch.setattr(blocking, "_CROWD_BATCH", batch)
    crowd = "".join(f':b{n} a x:Book; rdfs:label "Poems"; x:isbn "97{n}" .' for n in range(9))
    assert set(pairs(crowd, crowd, least=0)) == {(f"b{n}", f"b{n}") for n in range(9)}


def test_a_maker_agrees_by_initial_and_surname_and_is_quoted_as_we_have_it():
    full, short = (painting("w", "Dusk", maker) for maker in ("Ines Marchetti", "I Marchetti"))
    assert "same maker (ines marchetti)" in pairs(full, short, least=0)["w", "w"].evidence
    assert "same maker (i marchetti)" in pairs(short, full, least=0)["w", "w"].evidence


@pytest.mark.parametrize("other", [':n x:size "3" .', ':n rdfs:label "Nothing alike" .'])
def test_a_dataset_with_no_name_in_common_has_no_pairs(other):
    berthe = f'{BERTHE}; x:born "1841" .'
    assert not pairs(berthe, other, least=0)
    assert not pairs(other, berthe, least=0)


def test_classes_match_the_more_as_their_other_members_do():
    def terms(words):
        return "".join(f':{word} a x:Fabric; rdfs:label "{word}" .' for word in words.split())

    ours = terms("tweed damask calico muslin chintz")
    assert not pairs(ours, terms("tweed avon severn humber trent"))
    assert ("tweed", "tweed") in pairs(ours, ours)


def test_a_placeholder_is_no_name():
    unknown = f':u a foaf:Person; foaf:name "Unknown artist" . {BERTHE} .'
    assert set(pairs(unknown, unknown)) == {("b", "b")}


def test_an_identifier_joins_different_names():
    ours = ':d a x:Country; rdfs:label "Deutschland"; owl:sameAs <https://sws.geonames.org/9/> .'
    theirs = ':g a x:Place; rdfs:label "Germany"; owl:sameAs <http://sws.geonames.org/9> .'
    assert set(pairs(ours, theirs)) == {("d", "g")}


@pytest.mark.parametrize(
    ("ours", "theirs", "predicate"),
    [
        ("skos:Concept", "skos:Concept", SKOS + "exactMatch"),
        ("skos:Concept", "x:Place", FOAF + "focus"),
        ("x:Place", "skos:Concept", SKOS + "closeMatch"),
        ("x:City", "x:Place", OWL + "sameAs"),
    ],
)
def test_the_predicate_follows_the_kind(ours, theirs, predicate):
    place = ':p a {}; rdfs:label "Upper Ashcombe" .'.format
    assert pairs(place(ours), place(theirs), least=0)["p", "p"].predicate == predicate


@pytest.mark.parametrize(
    "space", [LOCAL_BASE, "file:///tmp/", "http://localhost:2020/", "http://192.168.1.5/"]
)
def test_a_local_iri_is_no_candidate(space):
    assert not pairs(f"{BERTHE} .", f"{BERTHE} .", least=0, their_side=space)


def test_a_link_that_exists_is_not_offered_and_an_authority_is():
    theirs = f"{BERTHE}; skos:exactMatch ulan:5; owl:sameAs <http://blog.example/me> ."
    found = pairs(f"{BERTHE} .", theirs)
    assert set(found) == {("b", "b"), ("b", "5")}
    assert found["b", "5"].via == "http://b.example/b"
    assert set(pairs(f"{BERTHE}; owl:sameAs <http://b.example/b> .", theirs)) == {("b", "5")}
    assert set(pairs(f"{BERTHE}; owl:sameAs ulan:5 .", theirs)) == {("b", "b")}


def test_no_link_leads_from_an_entry_that_is_only_labelled():
    ours = BERTHE.replace(":b", "ulan:5") + ' . :a rdfs:label "Aa" . :c rdfs:label "Cc" .'
    assert not pairs(ours, f"{BERTHE} .", least=0)
    assert set(pairs(f"{BERTHE} .", ours)) == {("b", "5")}


def test_a_name_with_too_many_bearers_is_dropped_and_a_full_table_says_so():
    crowd = "".join(f':u{n} rdfs:label "Untitled" .' for n in range(MAX_BEARERS + 1))
    assert table("a", f"{crowd} {BERTHE} .").entities.labels == ("Berthe Vogelsang",)
    trios = "".join(f':r{n} rdfs:label "name {n // 3}" .' for n in range(30))
    cut = table("a", trios, sketch_size=10)
    assert (len(cut), cut.coverage) == (18, 0.6)


def random_dump(chance):
    names = ["ash", "oak", "elm", "yew", "fir"]
    return [
        f":r{chance.randrange(9)} a x:{chance.choice(['Person', 'Film', 'Fabric'])};"
        f' rdfs:label "{" ".join(chance.sample(names, 2))}"; x:year {chance.randint(1900, 1905)};'
        f" dcterms:creator :r{chance.randrange(12)}; x:code {chance.randrange(4)} ."
        for _ in range(12)
    ]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers().map(random.Random))
def test_matches_are_one_to_one_and_depend_on_neither_side_nor_order(chance):
    lines = random_dump(chance)
    ours, theirs = table("a", "".join(lines)), table("b", "".join(random_dump(chance)))
    assert table("a", "".join(reversed(lines))).entities == ours.entities
    matches, back = (
        sorted(found.each(everywhere(found)))
        for found in (link(ours, theirs), link(theirs, ours).flipped())
    )
    assert matches == back
    for side in range(2):
        sure = [m[side] for m in matches if m.probability >= MIN_CONFIDENCE]
        assert len(sure) == len(set(sure))


def test_belief_propagation_is_exact_on_a_chain():
    # The matchings weigh 1 (none), 2, 3, 5 and 2 × 5.
    found = one_to_one(np.array([0, 1, 1]), np.array([0, 0, 1]), np.array([2.0, 3, 5]))
    assert found == pytest.approx(np.array([12, 3, 15]) / 21)
