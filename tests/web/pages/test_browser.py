"""The real server, under a path prefix, in a real browser."""

from urllib.parse import urlencode

import pyoxigraph as ox
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from lodkin.bundled import EXAMPLE
from lodkin.namespaces import LK, SCHEMA
from tests.programs import free_port
from tests.web.pages.awkward import MARKUP
from tests.web.pages.chromium import (
    LOWEST_CONTRAST,
    assert_fits_a_phone,
    complaints,
    emulate,
    one,
    until,
)
from tests.web.servers import serving

PATHS = [
    *("", "dataset/disease-genes", "topics", "status", "vocab", "similar", "nothing"),
    "compare?dataset=medicines&dataset=side-effects&dataset=gazetteer",
    "query?query=SELECT * { ?s ?p ?o } LIMIT 5",
    "sources?q=SELECT * { ?s rdfs:label ?o }",
]


@pytest.fixture(scope="module")
def url(example_store, mirror):
    port = free_port()
    base = f"http://127.0.0.1:{port}/data/kin/"
    with serving(example_store, "--base-url", base, "--yasgui-url", mirror[1], port=port):
        yield base


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_phone_are_legible_and_keep_to_the_policy(browser, url, scheme):
    emulate(browser, width=360, scheme=scheme)
    for path in PATHS:
        browser.get(url + path)
        assert_fits_a_phone(browser)
    assert [message for message in complaints(browser) if "/nothing " not in message] == []


def test_search_by_keyboard_without_scripts(browser, url):
    emulate(browser, scripts=False)
    browser.get(url)
    ActionChains(browser).send_keys(
        Keys.TAB, Keys.ENTER, Keys.TAB, "herbarium", Keys.ENTER
    ).perform()
    one(browser, "#results header a:last-child").send_keys(Keys.TAB)
    ActionChains(browser).send_keys(Keys.ENTER).perform()
    one(browser, "#kin")
    assert browser.current_url == url + "dataset/herbarium.html"


def test_upload_and_query_without_scripts(browser, url):
    emulate(browser, width=360, scripts=False)
    browser.get(url + "similar")
    one(browser, "[name=file]").send_keys(str((EXAMPLE / "newcomer.ttl").resolve()))
    one(browser, "form button").click()
    assert "Medicines" in one(browser, ".answer").text
    one(browser, ".pairs td")
    assert_fits_a_phone(browser)
    browser.get(url + "dataset/medicines")
    one(browser, "#kin .source").click()
    one(browser, "#query-form button").click()
    assert "Side effects" in one(browser, "#answer").text


def test_the_policy_stops_a_script_that_got_into_a_page(browser, url):
    browser.get(url + "?q=" + MARKUP)
    assert one(browser, "[name=q]").get_attribute("value") == MARKUP
    assert complaints(browser) == []
    browser.execute_script(
        "document.body.insertAdjacentHTML('beforeend', '<p id=bait onclick=this.remove()>bait')"
    )
    one(browser, "#bait").click()
    assert "Content Security Policy" in complaints(browser)[0]


def test_the_form_becomes_yasgui_which_runs_its_query(browser, url, yasgui):
    browser.get(url + "sparql?table=kin&about=dataset/medicines")
    assert "Side effects" in one(browser, ".yasr table:has(td)").text
    assert not one(browser, "#query-form").is_displayed()
    assert complaints(browser) == []


def test_yasguis_download_holds_no_formula(browser, url, yasgui, tmp_path):
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    browser.get(url + "sparql#" + urlencode({"query": 'SELECT ("=1" AS ?text) (-5 AS ?number) {}'}))
    one(browser, ".yasr table:has(td)")
    one(browser, ".yasr_downloadIcon").click()
    [file] = WebDriverWait(browser, 30, 0.05).until(lambda _: list(tmp_path.glob("*.csv")))
    assert file.read_text().splitlines() == ["text,number", "'=1,-5"]
    assert complaints(browser) == []


def test_an_altered_yasgui_is_not_run(browser, url, yasgui):
    with (yasgui / "yasgui.min.js").open("a") as script:
        script.write("\n// altered")
    browser.get(url + "sparql")
    WebDriverWait(browser, 30).until(lambda _: "integrity" in " ".join(complaints(browser)))
    assert one(browser, "#query-form").is_displayed()
    assert browser.execute_script("return typeof Yasgui") == "undefined"


def typed_query(browser):
    return browser.execute_script(
        "return arguments[0].CodeMirror.getValue()", one(browser, ".yasqe .CodeMirror")
    )


def test_a_shared_link_runs_its_query_and_a_reload_keeps_what_was_typed(browser, url, yasgui):
    query = "SELECT (COUNT(*) AS ?count) { ?dataset lk:state lk:Read ; a dcat:Dataset }"
    browser.get(url + "sparql#" + urlencode({"query": query, "endpoint": url + "nothing"}))
    assert one(browser, ".yasr td:last-child").text == "21"
    assert not browser.find_elements(By.CSS_SELECTOR, ".parseErrorIcon, .cm-sp-error")
    one(browser, ".yasqe .CodeMirror").click()
    ActionChains(browser).send_keys(" # mine").perform()
    until(browser, lambda: "mine" in browser.current_url)
    browser.refresh()
    assert typed_query(browser) == query + " # mine"
    one(browser, ".yasqe_share").click()
    assert one(browser, ".yasqe_sharePopup input").get_attribute("value") == browser.current_url
    offered = browser.execute_script(
        "return Yasgui.Yasqe.Autocompleters.prefixes.get({config: {}})"
    )
    assert [line for line in offered if line.startswith("schema:")] == [f"schema: <{SCHEMA}>"]
    assert complaints(browser) == []


def test_wide_results_and_errors_are_readable_on_a_phone_in_the_dark(browser, url, yasgui):
    emulate(browser, width=360, scheme="dark")
    columns = " ".join(f"(?dataset AS ?column{number})" for number in range(12))
    browser.get(
        url + "sparql#" + urlencode({"query": f"SELECT {columns} {{ ?dataset lk:state [] }}"})
    )
    one(browser, ".yasr td")
    buttons = one(browser, ".yasqe_buttons").rect
    assert buttons["y"] + buttons["height"] <= one(browser, ".yasqe .CodeMirror-line").rect["y"]
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    browser.get(url + "sparql#query=SELECT")
    assert browser.execute_script(LOWEST_CONTRAST, one(browser, ".yasr .errorResult pre")) >= 4.5


def test_back_from_a_result_gives_the_form_and_its_rows(browser, url):
    emulate(browser, scripts=False)
    browser.get(url + "sparql?example=largest-datasets")
    one(browser, "#query-form button").click()
    one(browser, "#answer td a").click()
    one(browser, "#kin")
    browser.back()
    assert "Bird sightings" in one(browser, "#answer").text


def test_a_mistyped_address_leads_to_its_dataset(browser, url):
    for typed in ("Herbarium/", "herbarum"):
        browser.get(url + "dataset/" + typed)
        for suggestion in browser.find_elements(By.CSS_SELECTOR, "#suggestions a")[:1]:
            suggestion.click()
        one(browser, "#kin")
        assert browser.current_url == url + "dataset/herbarium.html"


def test_a_refused_paste_is_kept_and_an_answer_is_saved(browser, url, tmp_path):
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    browser.get(url + "similar")
    text = "\n\n@prefix : <urn:a> .\n:a oops:b :c ."
    one(browser, "[name=text]").send_keys(text)
    is_shown = "arguments[0].click(); return !document.getElementById('progress').hidden"
    assert browser.execute_script(is_shown, one(browser, "form button"))
    assert "4 │ :a oops:b :c ." in one(browser, "[role=alert]").text
    assert one(browser, "[name=text]").get_attribute("value") == text
    one(browser, "[name=text]").clear()
    one(browser, "[name=file]").send_keys(str((EXAMPLE / "newcomer.ttl").resolve()))
    one(browser, "form button").click()
    nearest = one(browser, ".answer h3").text
    for link in browser.find_elements(By.CSS_SELECTOR, "#downloads a"):
        link.click()
    until(browser, lambda: {"kin.tsv", "kin.ttl"} <= {file.name for file in tmp_path.iterdir()})
    first = (tmp_path / "kin.tsv").read_text(encoding="utf-8-sig").splitlines()[1].split("\t")
    assert (first[1:3], first[-1]) == (["kin", "1"], nearest)
    assert LK + "similarTo" in {
        quad.predicate.value for quad in ox.parse(path=tmp_path / "kin.ttl")
    }


def test_a_file_over_the_limit_is_refused_before_it_is_sent(browser, url, tmp_path):
    with (tmp_path / "large.nt").open("wb") as file:
        file.truncate(50_000_001)
    browser.get(url + "similar")
    one(browser, "[name=file]").send_keys(file.name)
    assert "50 MB" in one(browser, "[name=file]").get_property("validationMessage")


def test_on_a_phone_the_map_comes_first_and_a_label_enlarges_its_region(browser, url):
    emulate(browser, width=360)
    browser.get(url)
    assert one(browser, ".map").rect["y"] < 600
    one(browser, ".map .field").click()
    dot = one(browser, ".map.enlarged a")
    title = dot.find_element(By.TAG_NAME, "title").get_attribute("textContent")
    assert title in one(browser, "#results").text
    # A finger that misses the dot's centre by a little still hits it.
    ActionChains(browser).move_to_element_with_offset(dot, 11, 0).click().perform()
    one(browser, "#kin")
    assert one(browser, "h1").text == title


def test_a_datasets_page_offers_its_rdf_and_a_comparison_near_the_top(browser, url):
    browser.get(url + "dataset/medicines")
    assert one(browser, "a[href$='/medicines.ttl']").rect["y"] < 500
    one(browser, ".actions .button").click()
    one(browser, "input[name=dataset]:not([type=hidden])").send_keys("Bus stops", Keys.ENTER)
    until(browser, lambda: "Bus stops" in one(browser, ".sides thead").text)
