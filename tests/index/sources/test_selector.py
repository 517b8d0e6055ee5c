"""Who can answer a query and who knows an IRI, against Oxigraph and worked cases."""

import itertools
import json
import random

import numpy as np
import pytest
from msgspec.structs import replace

from lodkin.errors import UsageError
from lodkin.index.sources import patterns
from lodkin.namespaces import PREFIXES
from lodkin.read.keys import iri_keys, term_key, term_keys
from lodkin.values.dataset import Dataset
from lodkin.values.description import Description
from lodkin.values.profile import Basis, Figure, Partition, Problem, Profile
from lodkin.values.summary import DESCRIBED, mix
from tests.index.sources.stores import PROLOGUE, dumped, oxigraph, selector_of, verdicts
from tests.read.dumps import EX

DUMPS = {
    "films": """:jaws a :Film; :title "Jaws"@en-GB; :year "01975"^^xsd:int; :by :steven;
        :gross 4.70; :rated 8.1e0 . :Film rdfs:subClassOf :Work .
        :duel a :Film; :title "Duel"; :by :steven, :nobody; :colour "1"^^xsd:boolean .
        :steven a :Person; :name "Steven"; owl:sameAs <http://other.example/s> .""",
    # The same terms, but they do not join.
    "apart": ":x a :Film . :y :title 'Y'; :by :z . :w a :Person; :name 'W' . :v :likes :steven .",
    "other": "<http://third.example/s> owl:sameAs <http://other.example/s>; :born 1946 .",
}


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    return {slug: dumped(tmp_path_factory.mktemp(slug), text) for slug, text in DUMPS.items()}


@pytest.fixture(scope="module")
def selector(datasets, tmp_path_factory):
    return selector_of(tmp_path_factory.mktemp("tables"), datasets)


@pytest.mark.parametrize(
    "pattern",
    [
        "?f a :Film; :title ?t",
        "?f :by ?p . ?p :name ?n",
        "?f :by [ a :Person ]",
        "?f :by/:name ?n",
        "?p ^:by ?f . ?f a :Film",
        "?f a :Film; :missing|:title ?t",
        "?f a/rdfs:subClassOf* :Work",
        "?f a/rdfs:subClassOf* :Film",
        "?f :by+ :steven",
        "?f !(:name|:title) :nobody",
        "?f a :Film OPTIONAL { ?f :missing ?x }",
        "?f a :Film MINUS { ?f :missing ?x }",
        "{ ?x :born ?y } UNION { ?x a :Person; :by ?y } UNION { ?x :year ?y }",
        "?f :title ?t VALUES ?f { :jaws :absent }",
        "VALUES (?f ?p) { (:y :name) (:jaws UNDEF) } ?f ?p ?o",
        "BIND(:y AS ?f) ?f :title ?t",
        "?f :title ?t FILTER(?f = :y)",
        "?f :title ?t FILTER(?f IN (:duel, :x) && BOUND(?t))",
        "?f :title ?t { SELECT ?n { ?f :name ?n } }",
        "?f :by ?p { SELECT ?p { ?p :name ?n } }",
        ":duel :year ?y",
        ":steven ?p ?o",
        "?s ?p :steven",
        "?s :likes :steven",
        "?s ?p 'W'",
        "?s :title 'Jaws'@EN-gb",
        "?s :title 'Jaws'",
        "?s :title 'Duel'^^xsd:string",
        "?s :year 1975",
        "?s :year 1976",
        "?s :gross 4.7",
        "?s :rated 81e-1",
        "?s :colour true",
        "?s :by :nobody; :year ?y",
        "?s :by ?s",
        "?a :by ?x . ?b :likes ?x",
        "?s a ?class . ?class rdfs:subClassOf ?top",
        ":jaws :by :steven . :duel a :Film",
        "?s ?p ?o",
    ],
)
def test_all_is_said_of_just_those_that_have_an_answer(selector, pattern):
    query = f"{PROLOGUE}ASK {{ {pattern} }}"
    true = {slug for slug, text in DUMPS.items() if oxigraph(text).query(query, prefixes=PREFIXES)}
    assert {s for s, said in verdicts(selector.select(query)).items() if said == "all"} == true


@pytest.mark.parametrize("limits", [{}, {"max_characteristic_sets": 2, "max_summary_edges": 3}])
def test_no_dataset_with_an_answer_is_left_out(tmp_path, monkeypatch, limits):
    monkeypatch.setattr("lodkin.read.buckets._ROWS_AT_ONCE", 4)
    chance = random.Random(1)
    nodes, verbs = [":a", ":b", ":c", ":d", ":C"], [":p", ":q", "a"]

    def triples(count, ends, verbs):
        places = (ends, verbs, [*ends, "1"])
        return "".join(" ".join(map(chance.choice, places)) + " . " for _ in range(count))

    dumps = {str(n): triples(chance.randint(2, 12), [*nodes, "_:x"], verbs) for n in range(15)}
    read = {slug: dumped(tmp_path / slug, text, **limits) for slug, text in dumps.items()}
    selector, stores = selector_of(tmp_path, read), {s: oxigraph(t) for s, t in dumps.items()}
    named = right = 0
    for _ in range(120):
        ends = [*nodes[:2], ":C", *["?x", "?y", "?z"] * 3]
        pattern = triples(chance.randint(1, 3), ends, [*verbs * 3, "?v", ":p+", ":p/^:q", "(:p|a)"])
        query = f"{PROLOGUE}ASK {{ {pattern} }}"
        found = {one.slug for one in selector.select(query).datasets if one.answers == "all"}
        true = {slug for slug, store in stores.items() if store.query(query)}
        assert true <= found, query
        named, right = named + len(found), right + len(true)
    assert right > (0.5 if limits else 0.8) * named > 100


def test_patterns_have_their_own_datasets_and_rows(selector):
    query = "SELECT * { ?f a :Film; :by/:name ?n OPTIONAL { ?f :born ?b } }"
    found = selector.select(PROLOGUE + query)
    assert [(one.slug, one.answers, one.rows, one.patterns) for one in found.datasets] == [
        ("films", "all", 2, (1, 2, 3)),
        ("apart", "part", None, (1, 2, 3)),
        ("other", "part", None, (4,)),
    ]
    assert [(p.label, [(s.slug, s.rows) for s in p.datasets]) for p in found.patterns[1::2]] == [
        ("?f :by ?_1", [("films", 3), ("apart", 1)]),
        ("?f :born ?b (optional)", [("other", 1)]),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_end_closes_a_comment_and_stays_as_it_is_in_a_string(selector, end):
    lines = ["# It's <a> query", "ASK { ?f :title 'Duel' . # One", f"<x:#> :title '''#{end}''' }}"]
    found = selector.select(PROLOGUE + end.join(lines))
    assert found.patterns[1].label.endswith(json.dumps(f"#{end}"))
    with pytest.raises(UsageError, match="line 3"):
        selector.select(end.join(["# Broken", "ASK {}", "}"]))


def test_a_limit_cuts_the_lists_but_not_the_totals(selector):
    found = selector.select(PROLOGUE + "ASK { ?s :title ?o }", 1)
    assert (list(verdicts(found)), found.total, found.complete) == (["films"], 2, 2)


def test_terms_that_nobody_has_are_named(selector):
    found = selector.select(PROLOGUE + "ASK { ?f a :film; :by :anon; :title 'Heat'; :name ?n }")
    assert [(one.term, one.suggestion) for one in found.missing] == [
        (":film", EX + "Film"),
        (":anon", None),
        ('"Heat" as :title', None),
    ]


def test_too_many_alternatives_narrow_nothing_and_say_so(selector):
    rows = " ".join(f":n{n}" for n in range(patterns.MAX_ALTERNATIVES + 1))
    found = selector.select(f"{PROLOGUE}ASK {{ VALUES ?s {{ {rows} }} ?s :born ?o }}")
    assert verdicts(found) == {"other": "all"}
    assert "not checked" in found.notes[0]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { ?s ?p }", "line 1"),
        (" ", "empty"),
        ("ASK { ?s ex:p ?o }", "prefix ex:"),
        ("ASK { ?s <p> ?o }", "no BASE"),
        ("ASK { VALUES ?s { 1 } }", "no triple pattern"),
        ("ASK { " + "?s ?p ?o {} " * (patterns.MAX_PATTERNS + 1) + "}", "more than 100"),
        ("ASK " + "{" * 500 + "}" * 500, "nested"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_query_is_refused_with_its_cause(selector, query, cause):
    with pytest.raises(UsageError, match=cause):
        selector.select(query)


def test_an_iri_has_datasets_and_aliases_in_any_number_of_steps(selector):
    found = selector.select(f"<{EX}steven>")
    assert verdicts(found) == {"films": "describes", "apart": "mentions"}
    assert [(one.iri, one.stated_by, verdicts(one)) for one in found.aliases] == [
        ("http://other.example/s", ("films",), {"films": "mentions", "other": "mentions"}),
        ("http://third.example/s", ("other",), {"other": "describes"}),
    ]
    assert verdicts(selector.select(EX + "born")) == {"other": "mentions"}
    assert selector.select(EX + "stevens").total == 0


def test_aliases_are_bounded_and_say_so(tmp_path):
    text = "".join(f":a owl:sameAs :b{n} ." for n in range(120))
    found = selector_of(tmp_path, {"d": dumped(tmp_path, text, max_aliases=110)}).select(EX + "a")
    assert (len(found.aliases), len(found.notes)) == (100, 2)


def test_a_private_dataset_never_answers(datasets, tmp_path):
    selector = selector_of(tmp_path, datasets, private={"films"})
    assert verdicts(selector.select(PROLOGUE + "ASK { ?s a :Film }")) == {"apart": "all"}
    found = selector.select(EX + "steven")
    assert (verdicts(found), found.aliases) == ({"apart": "mentions"}, ())


def test_what_was_not_read_whole_answers_maybe(datasets, tmp_path):
    def damaged(*, stops):
        problems = (Problem("line 9", "bad", stops=stops),)
        observed = datasets["apart"].observed
        observed = replace(observed, triples=Figure(6, Basis.LOWER_BOUND), problems=problems)
        return replace(datasets["apart"], observed=observed)

    declared = Profile(classes=(Partition(EX + "Film"),))
    selector = selector_of(
        tmp_path,
        {
            "older": replace(datasets["films"], sketch=None),
            "cut off": damaged(stops=True),
            "one bad line": damaged(stops=False),
            "declared": Dataset(description=Description(declared=declared)),
            "unknown": Dataset(),
        },
    )
    assert verdicts(selector.select(PROLOGUE + "ASK { ?f a :Film; :title ?t }")) == {
        **dict.fromkeys(("older", "cut off"), "maybe"),
        **dict.fromkeys(("one bad line", "declared"), "maybe part"),
    }
    assert verdicts(selector.select(EX + "new")) == {"older": "maybe", "cut off": "maybe"}


@pytest.mark.parametrize("most_bytes", [10**8, 5000])
def test_a_filter_beyond_the_sketch_misses_nothing(tmp_path, monkeypatch, most_bytes):
    monkeypatch.setattr("lodkin.read.summary._COUNTED_KEYS", 2000)
    text = "".join(f":s{n} :p :o .\n" for n in range(20_000))
    dataset = dumped(tmp_path, text, sketch_size=10, max_filter_bytes=most_bytes)
    filters = selector_of(tmp_path, {"d": dataset}).tables.iris
    keys = mix(iri_keys(f"{EX}s{n}" for n in range(100_000)), DESCRIBED)
    found = filters.contain(np.zeros(len(keys), int), keys)
    assert found[:20_000].all()
    assert len(dataset.sketch.summary.iris.bits) <= min(2.3 * 20_000, most_bytes)
    assert (found[20_000:].mean() < 0.0005) == (most_bytes > 5000)


def test_a_querys_terms_get_the_keys_of_a_dumps():
    for length, (start, end) in itertools.product(range(20), ["<>", '""']):
        term = start + "aü"[length % 2] * length + end
        assert term_key(term) == term_keys([term])[0]
