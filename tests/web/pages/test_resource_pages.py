import json

from lodkin import api
from tests.web.apps import client_of
from tests.web.pages.reading import BASE, BROWSER, read, texts, words


def test_a_dataset_shows_the_kin_and_scores_that_the_api_gives(site, prefixed_store):
    page = read(site, "dataset/medicines.html")
    kin = api.open_index(prefixed_store).similar("medicines", 3)
    assert texts(page, "#kin h3")[:3] == [each.title for each in kin]
    assert texts(page, "#kin .score")[0] == f"Score {kin[0].score:.2f}"
    assert "drug" in texts(page, "#kin .reasons")[0]


def test_links_that_exist_are_apart_from_links_to_make(site):
    page = read(site, "dataset/side-effects.html")
    assert texts(page, "#links tr:has(td) th") == ["Medicines"]
    assert texts(page, "#links td.number div") == ["32 counted"]
    assert "Medicines" not in texts(page, "#targets h3")
    assert "Shares 20 names" in words(read(site, "dataset/clinical-trials.html").find(id="targets"))


def test_cocoe_is_drawn_against_the_catalogue(site):
    section = read(site, "dataset/medicines.html").find(id="cocoe")
    assert [name.split()[0] for name in texts(section, ".measures h3")] == [
        *("Complexity", "Coherence", "Entropy")
    ]
    assert len(section.select(".strip circle")) == 3


def test_search_engines_get_schema_org(site):
    data = json.loads(read(site, "dataset/medicines.html").select_one("script").string)
    assert data["@id"] == BASE + "dataset/medicines"
    assert (data["@type"], data["name"]) == ("Dataset", "Medicines")
    assert data["license"] == ["https://creativecommons.org/licenses/by/4.0/"]
    assert not [name for name in data if "Generated" in name]


def test_a_generated_description_is_marked_and_never_searched(awkward_site):
    page = read(awkward_site, "dataset/lost.html")
    data = json.loads(page.select_one("script").string)
    assert texts(page, "main > header .prose") == [data["description"]]
    assert "No description was found" in data["description"]
    assert data["https://w3id.org/lodkin/vocab#hasGeneratedDescription"] is True
    assert "generated from its profile" in words(read(awkward_site, "dataset/beacons.html").main)
    found = awkward_site.get(
        BASE, query_string={"q": "whose number of triples is not known"}, headers=BROWSER
    )
    assert "No description was found" not in found.text


def test_each_figure_says_how_it_was_obtained(awkward_site):
    page = read(awkward_site, "dataset/lighthouses.html")
    assert texts(page, ".numbers div")[0] == "triples, counted 48"
    assert [text.split()[:2] for text in texts(page, "#figures dd")[:2]] == [
        ["48", "counted"],
        ["7", "declared"],
    ]
    partial = read(awkward_site, "dataset/beacons.html")
    assert texts(partial, ".numbers dd")[0] == "≥ 48"
    assert "line 49" in words(partial.find(id="figures"))
    assert partial.h1["lang"] == "de"


def test_a_failed_dataset_has_a_reason_and_no_figures(awkward_site):
    page = read(awkward_site, "dataset/lost.html")
    assert "Never read" in texts(page, ".notice")[0]
    assert not page.select(".numbers dd")
    assert "Not measured" in words(page.find(id="cocoe"))


def test_a_union_names_its_members_and_what_merging_changed(awkward_site):
    page = read(awkward_site, "dataset/lights.html")
    assert {"Lighthouses", "Leuchtfeuer"} <= set(texts(page, "#access a"))
    assert "What merging changed" in texts(page, "#cocoe h3")
    compared = read(awkward_site, page.select_one("#cocoe a[href*=compare]")["href"])
    assert texts(compared, ".sides thead a:not(.source)") == ["lights", "Leuchtfeuer"]
    assert "lights" in texts(read(awkward_site, "dataset/beacons.html"), "#access a")


def test_long_tables_are_cut_and_say_so(prefixed_store):
    with client_of(prefixed_store, max_shown_rows=2) as client:
        section = read(client, "dataset/medicines.html").find(id="properties")
    assert len(section.select("tr")) == 2
    assert "6 more are in the RDF." in words(section)
