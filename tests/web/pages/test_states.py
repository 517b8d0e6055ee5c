"""The pages of datasets that are failed, stale, merged, removed and private."""

import re

import pytest

from lodkin.web.pages import crawl_status
from tests.web.pages.reading import BASE, BROWSER, read, texts, wander, words
from tests.web.pages.varied import SECRET


@pytest.mark.parametrize(
    ("slug", "state", "is_warned"),
    [
        ("lighthouses", "read", False),
        ("tides", "read", False),
        ("reefs", "described", False),
        ("currents", "stale", True),
        ("ferries", "withdrawn", True),
        ("buoys", "stale", True),
        ("wrecks", "failed", True),
    ],
)
def test_a_page_says_where_its_dataset_stands(varied_site, slug, state, is_warned):
    page = read(varied_site, f"dataset/{slug}.html")
    assert texts(page, "#access header .chip") == [state]
    assert bool(page.select("main > header .notice")) == is_warned


def test_dumps_endpoints_and_licences_are_links_and_filters(varied_site):
    reefs = texts(read(varied_site, "dataset/reefs.html"), "#access a")
    assert {"reefs.example.org/sparql", "CC BY 4.0"} <= set(reefs)
    assert read(varied_site, "dataset/buoys.html").select("#access a[href$='/buoy.ttl']")
    found = read(varied_site, "", availability="failing", licence="CC BY 4.0")
    assert texts(found, "#results h3") == ["Buoys", "Currents"]


@pytest.mark.parametrize("slug", ["tides", "currents", "pilots"])
def test_what_an_endpoint_answered_is_shown_even_if_it_is_stale_or_private(varied_site, slug):
    page = read(varied_site, f"dataset/{slug}.html")
    assert page.select(f"#access a[href$='/{slug}/sparql']")
    assert texts(page, ".numbers div")[::2] == ["triples, counted 48", "class, counted 1"]
    assert texts(page, "#classes tr") == [f"{slug[:-1].title()} 12"]


def test_trouble_is_told_in_plain_words_before_the_crawlers_own(varied_site):
    notice = read(varied_site, "dataset/wrecks.html").select_one(".notice")
    assert "404 Not Found" in notice.details.extract().text
    assert "There is nothing at the address." in words(notice)
    assert "http" not in words(notice)
    assert "is not valid RDF" in texts(read(varied_site, "dataset/charts.html"), ".notice")[0]


def test_a_history_shows_only_what_has_happened(varied_site):
    harbours, buoys, tides = (
        read(varied_site, f"dataset/{slug}.html").find(id="history")
        for slug in ("harbours", "buoys", "tides")
    )
    assert harbours.select_one(".sizes")["aria-label"].startswith("From 48 triples to 72")
    assert texts(harbours, "dd")[0].endswith("licence CC BY 4.0 → CC0")
    assert re.fullmatch("1 of 2 visits since .* worked, with 1 outage.", texts(buoys, "p")[0])
    assert (len(buoys.select(".spells .down")), tides.select("svg, dd")) == (1, [])
    merged = texts(read(varied_site, "dataset/lighthouses.html"), "#history dd")
    assert "Formerly listed as beacons" in merged


def test_a_union_is_not_called_unread_and_its_members_are_not_called_merged(varied_site):
    page = read(varied_site, "dataset/coast.html")
    assert "The union of lighthouses and harbours" in words(page.main.header)
    assert not re.search("not been read|not known|unknown|No public dump", words(page.main))
    assert "A member of the union" in texts(read(varied_site, "dataset/harbours.html"), "dt")


def test_no_query_is_offered_for_an_empty_table(varied_site):
    assert not read(varied_site, "dataset/wrecks.html").select("#kin .source, #topics .source")


def test_a_union_and_withdrawn_and_merged_datasets_can_be_compared(varied_site):
    page = read(varied_site, "compare", dataset=["Coast", "Ferries", "Beacons"])
    assert texts(page, ".sides thead a:not(.source)") == ["coast", "Ferries", "Lighthouses"]
    assert "+ coast" in texts(read(varied_site, "compare", dataset="the coast"), "header .chip")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Lighthouses", "lighthouses"),
        ("lighthouses/", "lighthouses"),
        ("LIGHTHOUSES.TTL", "lighthouses.ttl"),
        ("beacons.html", "lighthouses.html"),
        ("Beacons/", "lighthouses"),
    ],
)
def test_other_spellings_and_former_slugs_redirect(varied_site, typed, meant):
    response = varied_site.get(f"{BASE}dataset/{typed}", headers=BROWSER)
    assert (response.status_code, response.location) == (301, f"/data/kin/dataset/{meant}")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("topics/", "topics"),
        ("Status?state=Stale&q=%C3%A9", "status?state=Stale&q=%C3%A9"),
        ("Dataset/Tides", "dataset/tides"),
        ("dataset/", ""),
    ],
)
def test_capitals_and_a_closing_slash_are_forgiven_on_other_pages(varied_site, typed, meant):
    response = varied_site.get(BASE + typed, headers=BROWSER)
    assert (response.status_code, response.location) == (301, f"/data/kin/{meant}")


@pytest.mark.parametrize(
    "typed",
    [
        *("dataset/lighthous", "dataset/lighthouses.csv", "dataset/northern-coast"),
        *("datasets/lighthouses", "Lighthouses", "dataset/lighthouses/x"),
    ],
)
def test_a_mistyped_address_gets_suggestions(varied_site, typed):
    assert "Lighthouses" in texts(read(varied_site, typed, 404), "#suggestions a")


def test_an_exact_title_is_offered_first_and_namesakes_are_told_apart(varied_site):
    assert texts(read(varied_site, "Coast", 404), "#suggestions a")[0] == "coast"
    offered = texts(read(varied_site, "compare", dataset="sea charts"), "header .chip")
    assert offered[:2] == ["+ Sea charts (charts)", "+ Sea charts (reefs)"]


def test_a_removed_dataset_is_gone_and_nothing_leads_to_it_or_to_a_secret(varied_site):
    assert "has been removed" in read(varied_site, "dataset/Junk", 410).text
    assert not read(varied_site, "dataset/junks", 404).select("#suggestions")
    for slug in ("keepers", "pilots"):
        assert "It is private" in read(varied_site, f"dataset/{slug}.html").text
    for url, page in wander(varied_site).items():
        assert SECRET not in str(page), url
        assert "max_shown_rows" not in page.text, url


@pytest.mark.parametrize("rows", [1, 100])
def test_the_query_behind_the_status_has_the_tables_rows(varied_site, monkeypatch, rows):
    monkeypatch.setattr(crawl_status, "_ROWS_A_PAGE", rows)
    choices = [link["href"] for link in read(varied_site, "status").select(".bars a")]
    assert len(choices) >= 5
    for choice in ("?", *choices, f"?state=Read&page={2 if rows == 1 else 1}"):
        # The extra argument keeps the two runs apart in the cache of responses.
        page = read(varied_site, f"status{choice}&rows={rows}")
        query = read(varied_site, page.select_one("section .source")["href"]).textarea.string
        answer = read(varied_site, "query", query=query).select("#answer td:first-child a")
        shown = page.select(".columns > section th > a")
        assert [link["href"] for link in answer] == [link["href"] for link in shown] != []
