import pytest

from lodkin import api
from tests.web.apps import client_of
from tests.web.pages.reading import BASE, BROWSER, assert_inert, parsed, read, texts


def run(client, query, status=200):
    form = {"query": query}
    response = client.post(BASE + "query", data=form, headers=BROWSER, follow_redirects=True)
    return parsed(response, status)


def test_the_opening_example_runs_in_the_plain_form(site):
    for page in run(site, read(site, "sparql").textarea.string), read(site, "query"):
        assert page.select("#answer a[href$='/dataset/bird-taxonomy.html']")


def test_a_query_that_is_too_long_for_a_url_is_answered_at_once(site):
    response = site.post(BASE + "query", data={"query": "ASK {} #" + "x" * 7000}, headers=BROWSER)
    assert texts(parsed(response), "#answer td") == ["true"]


@pytest.mark.parametrize(
    ("query", "cells"),
    [
        ("ASK {}", ["true"]),
        ("SELECT ?a ?b { BIND('<b>x</b>' AS ?a) }", ["<b>x</b>", ""]),
        ("CONSTRUCT { <javascript:a> a 1 } {}", ["javascript:a", "rdf:type", "1"]),
        ("SELECT * { BIND(<<( <a:s> <a:p> 'o' )>> AS ?triple) }", ['<a:s> <a:p> "o"']),
    ],
)
def test_every_form_of_answer_is_a_table(site, query, cells):
    page = run(site, query)
    assert_inert(page)
    assert texts(page, "#answer td") == cells


def test_a_long_answer_is_cut_and_says_so(site):
    assert texts(run(site, "SELECT * { ?s ?p ?o }"), "#answer h2") == ["The first 500 rows"]


def test_the_form_has_the_limits_of_the_endpoint(prefixed_store):
    with client_of(prefixed_store, max_query_bytes=60) as client:
        assert "SERVICE" in texts(run(client, "ASK { SERVICE <urn:x> {} }", 403), "#answer")[0]
        for padding in (60, 600):
            assert "the limit of 60 bytes" in run(client, "ASK {}" + " " * padding, 413).text


def test_a_refused_query_stays_in_the_form(site):
    page = run(site, "SELECT * {", 400)
    assert page.textarea.string == "\nSELECT * {"  # A browser drops that first line break.
    assert page.select("[role=alert]")


@pytest.mark.parametrize(
    "arguments",
    [{"example": "none"}, {"table": "../value_counts"}, {"table": "kin", "about": "a> }"}],
)
def test_only_our_own_queries_are_filled_in(site, arguments):
    assert "There is no such" in read(site, "sparql", 404, **arguments).text


def test_scripts_come_only_from_where_the_operator_says(prefixed_store):
    with client_of(prefixed_store, yasgui_url="https://example.org/yasgui") as client:
        response = client.get(BASE + "sparql", headers=BROWSER)
    policy = response.headers["Content-Security-Policy"].split("; ")
    assert "script-src 'self' https://example.org/yasgui/" in policy
    with client_of(prefixed_store, yasgui=False) as client:
        assert not read(client, "sparql").select("script")
    with pytest.raises(api.LodkinError, match="yasgui-url"):
        api.load_settings(yasgui_url="https://example.org/; script-src *")
