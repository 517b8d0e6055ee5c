"""Source selection through the page, RDF, SPARQL, the command and the API, on the example."""

import csv
import json

import pyoxigraph as ox
import pytest
from click.testing import CliRunner

from lodkin import api
from lodkin.cli.main import main
from lodkin.namespaces import PREFIXES
from tests.publish.shapes import violations
from tests.web.pages.reading import BASE, assert_inert, read, texts, words

ASPIRIN = "https://medicines.example.org/id/aspirin"
KNOWING = {"medicines": "describes", "disease-genes": "mentions", "side-effects": "mentions"}
DRUGS = "SELECT * { ?drug a schema:Drug; schema:dosageForm ?form }"
ANSWERING = {"medicines": "all", "clinical-trials": "part", "side-effects": "part"}
CASES = [(ASPIRIN, KNOWING), (DRUGS, ANSWERING)]


@pytest.fixture
def command(example_store):
    def run(*arguments, status=0, **options):
        done = CliRunner().invoke(
            main, ["sources", *arguments, "--store", example_store], **options
        )
        assert done.exit_code == status, done.output
        return done

    return run


@pytest.mark.parametrize(("asked", "expected"), CASES)
def test_every_interface_gives_the_same(site, command, example_store, asked, expected):
    found = api.sources(asked, api.Settings(store=example_store))
    assert {one.slug: one.answers for one in found.datasets} == expected
    rows = csv.DictReader(command(asked, "--format", "tsv").stdout.splitlines(), delimiter="\t")
    assert {row["slug"]: row["answers"] for row in rows} == expected
    listed = json.loads(command(asked, "--format", "json").stdout)["datasets"]
    assert {one["slug"]: one["answers"] for one in listed} == expected
    assert texts(read(site, "sources", q=asked), "#datasets td .chip") == list(expected.values())

    store = ox.Store()
    store.load(site.post(BASE + "sources", data={"q": asked}).data, ox.RdfFormat.TURTLE)
    assert violations(quad.triple for quad in store) == []
    said = """SELECT ?slug ?answer { ?selection lk:source [ lk:answer ?answer;
        lk:sourceDataset/dcterms:identifier ?slug ] FILTER NOT EXISTS { ?s ?p ?selection } }"""
    rows = list(store.query(said, prefixes=PREFIXES))  # Or another thread may have to drop it.
    assert {slug.value: answer.value.split("#")[1].lower() for slug, answer in rows} == expected

    function = "knows" if asked == ASPIRIN else "answers"
    query = f"""SELECT ?slug ?said {{ ?dataset lk:state ?state; dcterms:identifier ?slug
        BIND(lk:{function}(?dataset, "{asked}") AS ?said) FILTER(?said) }}"""
    table = site.post(BASE + "sparql", data={"query": query, "format": "csv"}).text
    assert dict(csv.reader(table.splitlines()[1:])) == expected


def test_the_command_reads_a_file_and_lists_patterns_and_aliases(command, tmp_path):
    (file := tmp_path / "query.rq").write_text(DRUGS, "utf-8-sig")
    assert "2. ?drug schema:dosageForm ?form" in command(str(file), "--patterns").stdout
    assert command("-", input=DRUGS).stdout == command(DRUGS).stdout
    alias = "https://side-effects.example.org/id/aspirin"
    assert alias in command(ASPIRIN).stdout
    assert alias in command(ASPIRIN, "--aliases", "--format", "tsv").stdout
    assert "only for a query" in command(ASPIRIN, "--format", "sparql", status=2).stderr


def test_a_term_that_nobody_has_is_named_with_a_suggestion(site, command):
    query = "ASK { ?drug a <http://schema.org/Drug> }"
    assert "Did you mean <https://schema.org/Drug>?" in command(query).stderr
    assert "<https://schema.org/Drug>" in words(read(site, "sources", q=query))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [({"q": "<script>"}, 400), ({"q": DRUGS, "limit": "x"}, 400), ({"q": "#" * 20_000_000}, 413)],
)
def test_bad_requests_are_refused(site, arguments, status):
    assert site.post(BASE + "sources", data=arguments).status_code == status


def test_typed_markup_stays_text(site):
    assert_inert(read(site, "sources", q="ASK { ?s ?p '</textarea><script>x()</script>' }"))


def test_the_search_box_takes_an_iri(site):
    assert texts(read(site, "", q=ASPIRIN), "#known .chip") == list(KNOWING.values())


def test_each_edge_of_the_diagram_has_a_query_that_its_dataset_answers(site):
    links = read(site, "dataset/side-effects.html").select("svg.schema a")
    assert len(links) > 3
    for link in links:
        page = read(site, link["href"])
        answers = dict(
            zip(texts(page, "#datasets tbody th"), texts(page, "#datasets td .chip"), strict=True)
        )
        assert answers["Side effects"] == "all"
