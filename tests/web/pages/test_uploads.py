import gzip
import io
import socket

import pyoxigraph as ox
import pytest

from lodkin.bundled import EXAMPLE
from lodkin.namespaces import LK
from tests.web.apps import busy, client_of
from tests.web.pages import awkward
from tests.web.pages.reading import BASE, BROWSER, assert_inert, parsed, read, texts

URL = BASE + "similar"
NEWCOMER = (EXAMPLE / "newcomer.ttl").read_bytes()
MEDICINE = {"Medicines", "Side effects", "Clinical trials", "Disease genes"}
VOID = """<https://example.org/{}> a <http://rdfs.org/ns/void#Dataset> ;
    <http://purl.org/dc/terms/title> "{}" .
"""


def submit(client, status=200, text="", file=(b"", "")):
    """Send the form as a browser does, with both fields."""
    form = {"text": text, "file": (io.BytesIO(file[0]), file[1])}
    return parsed(client.post(URL, data=form, headers=BROWSER), status)


def curl(client, body, **headers):
    form = "application/x-www-form-urlencoded"
    return client.post(URL, data=body, content_type=form, headers={"Accept": "*/*", **headers})


def test_a_file_and_pasted_text_get_the_same_kin_and_targets(site):
    uploaded = submit(site, file=(gzip.compress(NEWCOMER), "mine.ttl.gz"))
    assert texts(uploaded, "h3")[0] in MEDICINE
    assert "Shares 24 names" in uploaded.text
    pasted = submit(site, text=NEWCOMER.decode())
    assert texts(pasted, "h3")[:2] == texts(uploaded, "h3")[:2]
    assert texts(pasted, ".lead b") == ["Your upload"]


@pytest.mark.parametrize("media_type", ["*/*", "application/ld+json", "application/rdf+xml"])
def test_a_raw_body_gets_rdf(site, media_type):
    response = curl(site, NEWCOMER, Accept=media_type)
    assert response.mimetype == media_type.replace("*/*", "text/turtle")
    said = {
        q.triple for q in ox.parse(response.data, ox.RdfFormat.from_media_type(response.mimetype))
    }
    assert (
        ox.Triple(*map(ox.NamedNode, (URL, LK + "similarTo", BASE + "dataset/medicines"))) in said
    )


def test_each_described_dataset_gets_an_answer(site):
    page = submit(site, text=VOID.format("a", "Wild birds") + VOID.format("b", "Railway stations"))
    leaders = [texts(answer, "h3")[0] for answer in page.select(".answer")]
    assert sorted(leader.split()[0] for leader in leaders) == ["Bird", "Rail"]


def test_a_description_that_is_read_in_part_says_so_of_each_dataset(site):
    whole = VOID.format("a", "Wild birds") + VOID.format("b", "Railway stations")
    assert not submit(site, text=whole).select(".notice")
    cut = whole + '<https://example.org/a> dct:description "Nests" .'
    notices = texts(submit(site, text=cut), ".notice")
    assert [text.startswith("Read only in part") for text in notices] == [True, True]
    said = ox.parse(curl(site, cut).data, ox.RdfFormat.TURTLE)
    noted = {quad.subject.value for quad in said if quad.predicate.value.endswith("#comment")}
    assert noted == {URL, URL + "?dataset=2"}


def test_nothing_is_stored_or_fetched(prefixed_store, tmp_path, monkeypatch):
    def contents():
        files = filter(lambda path: path.is_file(), prefixed_store.rglob("*"))
        return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in files}

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as listener, client_of(prefixed_store) as client:
        before, bait = contents(), f"http://127.0.0.1:{listener.getsockname()[1]}/"
        links = f"<https://example.org/a> <http://rdfs.org/ns/void#dataDump> <{bait}> ."
        assert curl(client, VOID.format("a", "Moths of the heath") + links).status_code == 200
        assert curl(client, f'{{"@context": "{bait}", "@id": "{bait}"}}').status_code == 422
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert contents() == before
    assert not list(tmp_path.iterdir())


def test_uploaded_markup_stays_text(site):
    page = submit(site, text=awkward.MARKED_UP)
    assert_inert(page)
    assert texts(page, ".lead b") == [awkward.MARKUP]


def test_bad_uploads_are_told_why(site):
    assert "The upload is empty" in submit(site, 400).text
    assert "not several" in submit(site, 400, "text", (NEWCOMER, "mine.ttl")).text
    assert "table.csv: not RDF" in submit(site, 422, file=(b"a,b\n1,2\n", "table.csv")).text
    assert "Read only in part" in submit(site, text=NEWCOMER.decode() + "<cut").text


@pytest.mark.parametrize(
    ("setting", "value", "status", "body"),
    [
        ("max_upload_bytes", 100, 413, b"x" * 101),
        ("max_upload_bytes", 100, 413, b"x" * 10_000),
        ("max_upload_seconds", 0.01, 422, NEWCOMER),
        ("max_upload_megabytes", 1, 422, NEWCOMER),
        ("max_upload_datasets", 1, 422, VOID.format("a", "A") + VOID.format("b", "B")),
        ("max_upload_unpacked_bytes", 100, 422, gzip.compress(NEWCOMER)),
    ],
    ids=lambda value: value if str(value).startswith("max_") else "",
)
def test_each_limit_is_named(prefixed_store, setting, value, status, body):
    with client_of(prefixed_store, **{setting: value}) as client:
        response = curl(client, body)
    assert response.status_code == status
    assert f"{setting} ({value})" in response.text


def test_the_form_gives_the_size_limit_as_an_amount(prefixed_store):
    with client_of(prefixed_store, max_upload_bytes=2000) as client:
        page = submit(client, 413, NEWCOMER.decode())
    assert texts(page, "[role=alert]")[0].endswith("the limit of 2 kB")
    assert not page.textarea.string.strip()


@pytest.mark.parametrize(
    ("setting", "value"), [("max_waiting_uploads", 0), ("max_upload_wait_seconds", 0.01)]
)
def test_an_upload_is_refused_while_the_worker_is_busy(prefixed_store, tmp_path, setting, value):
    with client_of(prefixed_store, **{setting: value}) as client, busy(client, tmp_path):
        response = curl(client, NEWCOMER)
    assert (response.status_code, "Retry-After" in response.headers) == (503, True)
    assert f"{setting} ({value})" in response.text


def test_uploads_can_be_turned_off(prefixed_store):
    with client_of(prefixed_store, uploads=False) as client:
        assert curl(client, NEWCOMER).status_code == 403
        assert "Find kin" not in texts(read(client, ""), "nav a")


def test_lines_that_curl_has_joined_get_a_hint_and_other_faults_none(site):
    assert "--data-binary" in curl(site, b"# Mine " + NEWCOMER.replace(b"\n", b"")).text
    refusal = curl(site, b"id,name\n1,Anna\n")
    assert (refusal.status_code, "--data-binary" in refusal.text) == (422, False)
