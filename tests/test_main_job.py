"""The main job on real data, from the crawl to the clients."""

import subprocess

import pytest
import rdflib
from rdflib.compare import isomorphic
from SPARQLWrapper import JSON, SPARQLWrapper

from tests.programs import program
from tests.web.servers import server

MEDICAL = ["dailymed-part-lowercased.nt.gz", "kegg-pathway.nq", "uniprot.nq"]
OTHERS = ["bgs-rock-composite.nt", "brick-soda-hall.ttl", "linkedmdb-films.nt"]
PREFIXES = """PREFIX dcterms: <http://purl.org/dc/terms/> PREFIX dqv: <http://www.w3.org/ns/dqv#>
    PREFIX lk: <https://w3id.org/lodkin/vocab#> PREFIX skos: <http://www.w3.org/2004/02/skos/core#>"""


@pytest.fixture(scope="module")
def url(shared_data, lodkin, tmp_path_factory):
    store = tmp_path_factory.mktemp("main") / "store"
    dumps = [shared_data / "dumps" / name for name in ["diseasome.nt.gz", *MEDICAL, *OTHERS]]
    lodkin("crawl", "--no-follow", "--store", store, *dumps)
    with server(store) as (_, served):
        yield served


def select(url, query):
    client = SPARQLWrapper(url + "sparql", returnFormat=JSON)
    client.setQuery(PREFIXES + query.replace("?diseasome", f"<{url}dataset/diseasome>"))
    rows = client.queryAndConvert()["results"]["bindings"]
    return {row["name"]["value"]: float(row["value"]["value"]) for row in rows}


def test_diseasomes_nearest_dataset_is_medical(url):
    kin = select(
        url,
        """SELECT * { ?diseasome lk:similarity [ lk:dataset/dcterms:identifier ?name ;
            lk:score ?value ] } ORDER BY DESC(?value)""",
    )
    assert next(iter(kin)) in [name.partition(".")[0] for name in MEDICAL]


def test_diseasome_has_all_fourteen_measures(url):
    measures = select(
        url,
        """SELECT ?name (AVG(?each) AS ?value) { ?diseasome dqv:hasQualityMeasurement
            [ dqv:isMeasurementOf/skos:notation ?name ; dqv:value ?each ] } GROUP BY ?name""",
    )
    assert sorted(measures) == list("ABCDEFGHIJKLMN")
    assert min(measures.values()) > 0


def test_every_form_of_its_uri_holds_the_same_graph(url):
    def curl(accept):
        command = [program("curl"), "-fsSL", "-H", f"Accept: {accept}", url + "dataset/diseasome"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    assert b"72,445" in curl("text/html")
    types = ["text/turtle", "application/ld+json", "application/rdf+xml", "application/n-triples"]
    first, *others = [rdflib.Graph().parse(data=curl(each), format=each) for each in types]
    assert (None, rdflib.VOID.triples, rdflib.Literal(72445)) in first
    assert all(isomorphic(first, other) for other in others)
