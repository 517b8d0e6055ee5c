"""The catalogue whose datasets are in every state, in a real browser."""

from contextlib import contextmanager, nullcontext
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys

from tests.web.apps import busy, client_of, on_loopback
from tests.web.examples import QUERIES
from tests.web.pages.chromium import assert_fits_a_phone, complaints, emulate, every, one
from tests.web.pages.reading import BASE

TRIPLE = '<http://example.org/{}> <http://example.org/lamp> "Red" .\n'


@contextmanager
def hosting(store, **settings):
    with client_of(store, embeddings=False, **settings) as client, on_loopback(client) as origin:
        yield client, origin + urlsplit(BASE).path


@pytest.fixture(scope="module")
def url(varied_store, mirror):
    with hosting(varied_store, yasgui_url=mirror[1]) as (_, url):
        yield url


def slugs(browser, selector):
    """The ends of the links' addresses, which a dataset's IRI and its page share."""
    addresses = every(browser, selector, "href")
    return [address.rstrip("/").rpartition("/")[2].removesuffix(".html") for address in addresses]


def follow_query(browser, card):
    """Press Query above a table, and give the slugs in the first column of the editor's rows."""
    one(browser, f"{card} .source").click()
    one(browser, ".yasr td a")
    return slugs(browser, ".yasr td:nth-child(2) a")


def test_no_state_of_a_dataset_is_cut_off_on_a_phone(browser, url):
    emulate(browser, width=360, scheme="dark")
    for path in (
        *(f"dataset/{slug}.html" for slug in ("harbours", "currents", "charts", "coast")),
        *("status?state=Stale", "?q=coast"),
    ):
        browser.get(url + path)
        browser.execute_script("document.querySelectorAll('details').forEach((d) => d.open = true)")
        assert_fits_a_phone(browser)
    assert complaints(browser) == []


def test_a_descriptions_markup_becomes_clean_and_safe_text(browser, url):
    browser.get(url + "dataset/lighthouses.html")
    assert one(browser, ".lead").text == (
        "Lights of the northern coast, from the survey. • Towers See the list, not this."
    )
    one(browser, "main > header summary").click()
    assert every(browser, ".prose :is(.heading, strong, li)") == ["About", "northern", "Towers"]
    assert every(browser, ".prose a", "href") == [
        *("https://example.org/survey", "https://example.org/list")
    ]
    assert not set("<>*[]") & set(one(browser, ".prose").text)
    assert every(browser, "main :is(script, img)") == complaints(browser) == []


def test_query_above_the_links_gives_their_rows(browser, url, yasgui):
    browser.get(url + "dataset/lighthouses.html")
    targets, counts = slugs(browser, "#links th a"), every(browser, "#links td.number")
    assert follow_query(browser, "#links") == targets == ["harbours", "elsewhere.example"]
    assert [set(cell.split(", ")) for cell in every(browser, ".yasr td:nth-child(3)")] == [
        set(cell.splitlines()) for cell in counts
    ]


@pytest.mark.parametrize(("choice", "rows"), [("", ["wrecks"]), ("?partial=yes", ["charts"])])
def test_query_above_the_status_gives_its_rows(browser, url, yasgui, choice, rows):
    browser.get(url + "status" + choice)
    assert slugs(browser, ".visits th > a") == rows
    assert follow_query(browser, "section") == rows


def test_every_example_answers_in_the_editor(browser, url, yasgui):
    browser.get(url + "query")
    questions, addresses = (every(browser, ".examples a", what) for what in ("innerText", "href"))
    assert len(addresses) == sum("federated" not in name for name in QUERIES)
    for question, address in zip(questions, addresses, strict=True):
        browser.get(address)
        one(browser, ".yasr_response_chip:not(.empty)")
        answered = every(browser, ".yasr td:nth-child(2)") or every(browser, ".booleanResult")
        assert answered not in ([], ["False"]), address
        assert every(browser, ".yasqe .CodeMirror-line")[0] == f"# {question}"
        assert not every(browser, ".parseErrorIcon"), address


def test_an_uploads_bad_lines_are_counted(browser, url, tmp_path):
    lines = "".join(TRIPLE.format(n) + "<http://example.org/a> <broken\n" for n in range(218))
    (tmp_path / "mine.nt").write_text("\n" + TRIPLE.format("a") * 200 + lines)
    browser.get(url + "similar")
    one(browser, "[name=file]").send_keys(str(tmp_path / "mine.nt"))
    one(browser, "form button").click()
    assert (
        "218 faults were skipped, and reading went on. The first is at mine.nt, line 203"
        in one(browser, ".notice").text
    )
    assert one(browser, ".lead").text == "mine, 219 triples"


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"max_waiting_uploads": 0}, "Other uploads are being read. Try again in a few seconds."),
        ({"max_upload_seconds": 0.01}, "upload: not done within the limit of 0.01 seconds"),
        ({"max_upload_megabytes": 1}, "upload: needs more than the limit of 1 MB"),
    ],
    ids=["busy", "time", "memory"],
)
def test_at_a_limit_the_form_comes_back_with_the_reason(
    browser, varied_store, tmp_path, limit, reason
):
    with (
        hosting(varied_store, **limit) as (client, url),
        busy(client, tmp_path) if "max_waiting_uploads" in limit else nullcontext(),
    ):
        browser.get(url + "similar")
        one(browser, "[name=text]").send_keys(TRIPLE.format(1), Keys.TAB, Keys.ENTER)
        assert one(browser, "[role=alert]").text == reason
        assert one(browser, "[name=text]").get_property("value") == TRIPLE.format(1)
        assert one(browser, "form button").is_enabled()
        assert not one(browser, "#progress").is_displayed()
