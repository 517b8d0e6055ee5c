"""`lodkin profile` and `api.profile`, as a publisher uses them."""

import gzip

import pytest
import rdflib
from rdflib.namespace import DCTERMS, VOID

from lodkin import api
from tests.programs import oxigraph_server
from tests.read.dumps import EX, PREFIXES, lines

DATASET = rdflib.URIRef(EX + "data")


def triples_of(done):
    graph = rdflib.Graph().parse(data=done.stdout, format="turtle")
    return graph.value(DATASET, VOID.triples).value


def test_the_options_make_a_description_that_can_be_published(lodkin, tmp_path):
    dump = tmp_path / "secret-folder" / "data.nt.gz"
    dump.parent.mkdir()
    dump.write_bytes(gzip.compress(lines(3)))
    options = ["--title", 'Zoë\'s "data"', "--license", EX + "cc0", "--dump-url", EX + "data.nt.gz"]
    done = lodkin("profile", dump, "--iri", DATASET, *options, cwd=tmp_path)
    graph = rdflib.Graph().parse(data=done.stdout, format="turtle")
    assert [
        str(graph.value(DATASET, predicate))
        for predicate in (VOID.triples, DCTERMS.title, DCTERMS.license, VOID.dataDump)
    ] == ["3", 'Zoë\'s "data"', EX + "cc0", EX + "data.nt.gz"]
    assert "secret-folder" not in done.stdout
    assert (done.stderr, list(tmp_path.iterdir())) == ("", [dump.parent])


def test_standard_input_with_a_bad_line_is_partial_and_says_so(lodkin):
    done = lodkin("profile", "-", "--iri", DATASET, input=lines(3).decode() + "oops\n")
    assert triples_of(done) == 3
    assert "standard input, line 4" in done.stderr
    assert "lk:LowerBound" in done.stdout


def test_an_endpoint_is_profiled(lodkin, tmp_path):
    (tmp_path / "data.nt").write_bytes(lines(5))
    with oxigraph_server(tmp_path / "store", tmp_path / "data.nt") as url:
        assert triples_of(lodkin("profile", url, "--iri", DATASET)) == 5


def test_what_is_not_rdf_gets_one_line(lodkin, tmp_path):
    (tmp_path / "page.ttl").write_text("<html></html>")
    done = lodkin("profile", "page.ttl", cwd=tmp_path, status=1)
    assert (done.stdout, done.stderr) == ("", "Error: page.ttl: not RDF but an HTML page\n")


def test_a_folder_is_one_dataset_and_comes_back_as_a_graph(tmp_path):
    (tmp_path / "1.nt").write_bytes(lines(3))
    (tmp_path / "2.nt").write_bytes(lines(3, 2))
    assert api.profile(tmp_path, iri=DATASET).value(DATASET, VOID.triples).value == 5


def test_a_dump_that_describes_itself_gives_its_iri_and_title(tmp_path):
    dump = tmp_path / "data.ttl"
    description = f':data a <{VOID.Dataset}>; <{DCTERMS.title}> "Mine"; <{VOID.triples}> 1 .\n'
    dump.write_text(PREFIXES + description + lines(50).decode())
    graph = api.profile(str(dump))
    assert str(graph.value(DATASET, DCTERMS.title)) == "Mine"
    assert graph.value(DATASET, VOID.triples).value == 53


@pytest.mark.parametrize("option", [{"iri": "my data"}, {"dump_urls": "data.nt"}])
def test_an_option_that_is_no_iri_is_refused_before_reading(option):
    with pytest.raises(api.LodkinError, match="not an absolute IRI"):
        api.profile("missing.nt", **option)
