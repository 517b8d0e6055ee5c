import json

import pytest

from tests.web.snapshots import BASE, publish

TITLE = "SELECT ?title ?none { <dataset/a> dcterms:title ?title }"
GRAPH = "CONSTRUCT WHERE { <dataset/b> dcterms:title ?title }"


@pytest.fixture(scope="module")
def query(lodkin, tmp_path_factory):
    store = tmp_path_factory.mktemp("queried")
    publish(store)
    return lambda *arguments, **options: lodkin("query", "--store", store, *arguments, **options)


def test_a_table_by_default(query):
    header, _, row = query(TITLE).stdout.splitlines()
    assert (header.split(), row.strip()) == (["title", "none"], 'Ä <service> & "co"')


def test_other_forms_and_formats(query):
    assert query("ASK {}").stdout == "true\n"
    assert f'<{BASE}dataset/b> <http://purl.org/dc/terms/title> "B" .' in query(GRAPH).stdout
    assert json.loads(query("-", "--format", "json", input="ASK {}").stdout)["boolean"]


def test_a_file_as_windows_saves_it(query, tmp_path):
    file = tmp_path / "my query.rq"
    file.write_bytes("\ufeff# Ä\r\nSELECT (1 AS ?n) {}\r\n".encode())
    assert query(file, "--format", "tsv").stdout == "?n\n1\n"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["bad.rq"], 1, "bad.rq: Syntax error at line 2"),
        (["mac.rq"], 1, "mac.rq: Syntax error at line 3, column 7, near '{ ?s }'"),
        (["latin.rq"], 1, "latin.rq: The query is not in UTF-8"),
        (["missing.rq"], 1, "missing.rq: No such file"),
        ([GRAPH, "--format", "csv"], 2, "--format csv is only for SELECT and ASK"),
        ([TITLE, "--max-query-result-bytes", "10"], 1, "max_query_result_bytes (10)"),
        ([TITLE, "--store", "nowhere"], 1, "nowhere: nothing is published"),
    ],
)
def test_a_failure_is_one_line(query, tmp_path, arguments, status, words):
    (tmp_path / "bad.rq").write_text("SELECT *\n{ ?s }")
    (tmp_path / "mac.rq").write_bytes(b"# All\rSELECT *\r{ ?s }")
    (tmp_path / "latin.rq").write_bytes("ASK {} # Ä".encode("latin-1"))
    done = query(*arguments, status=status, cwd=tmp_path)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert words in done.stderr


@pytest.mark.parametrize(("name", "row"), [("csv", "'=1+1,-5"), ("tsv", '"\'=1+1"\t-5')])
def test_text_is_no_formula(query, name, row):
    done = query('SELECT ("=1+1" AS ?text) (-5 AS ?number) {}', "--format", name)
    assert done.stdout.splitlines()[1] == row
