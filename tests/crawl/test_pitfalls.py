"""Situations in which a crawl could miscount, lose or leak something."""

import io
from dataclasses import replace

import pytest

from lodkin import api
from lodkin.settings.crawl import DatasetRule
from tests.crawl.crawling import chain, dataset


def test_the_users_own_folders_in_the_store_are_left_alone(desk):
    mine = [desk.write(f"store/{name}/a.nt", chain(1)) for name in ("downloads", "snapshots/2026")]
    desk.crawl(desk.write("b.nt", chain(2)))
    api.publish(api.Settings(store=desk.store, embeddings=False))
    assert all(file.exists() for file in mine)


def test_a_new_private_rule_holds_without_a_crawl(desk):
    def published(**settings):
        api.publish(api.Settings(store=desk.store, embeddings=False, **settings))
        api.export(output := io.BytesIO(), desk.settings)
        return output.getvalue()

    desk.crawl(desk.write("payroll.nt", chain(5, "secret")))
    assert b"secret" in published()
    assert b"secret" not in published(datasets=(DatasetRule(names=("payroll",), private=True),))
    assert b"secret" not in published()


def test_an_older_release_is_not_added_to_the_current_one(desk):
    desk.write("v1.nt", chain(3, "old"))
    desk.write("v2.nt", chain(5, "new"))
    text = dataset("birds", "void:dataDump <v2.nt>", "dcat:hasVersion :v1")
    desk.crawl(desk.write("c.ttl", text + dataset("v1", "void:dataDump <v1.nt>")))
    assert desk.triples("birds") == (5, "counted")


def test_dumps_that_cite_one_dataset_do_not_become_it(desk):
    cites = "<http://www.w3.org/ns/prov#hadPrimarySource> :source"
    for name in ("x", "y"):
        data = "".join(f":{name}{n} a :Thing; {cites} .\n" for n in range(20))
        desk.write(f"dumps/{name}.ttl", dataset("source") + data)
    desk.crawl(desk.folder / "dumps")
    assert desk.states["x"] == desk.states["y"] == "read"


def test_a_broken_part_does_not_pass_for_a_copy(desk):
    header = ':parts rdfs:label "header" .\n'
    desk.write("1.ttl", header + ":a :p [ :q 1 ] .\n")
    desk.write("2.ttl", header + ':b :p "cut')
    desk.crawl(desk.write("c.ttl", dataset("parts", "void:dataDump <1.ttl>, <2.ttl>")))
    assert desk.triples("parts") == (3, "lower-bound")


def test_a_rules_folder_may_hold_notes_and_gain_parts(desk):
    desk.write("parts/1.nt", chain(2, "a"))
    desk.write("parts/README.txt", "These are the birds.\n")
    desk.configure('[[datasets]]\nslug = "birds"\ndumps = ["parts"]\n')
    desk.crawl()
    desk.write("parts/2.nt", chain(3, "b"))
    desk.crawl()
    assert desk.triples("birds") == (5, "counted")


def test_data_that_borrows_dcat_terms_is_no_catalogue(desk):
    places = "".join(f':p{n} a :Place; dcat:centroid "POINT(1 {n})" .\n' for n in range(200))
    desk.crawl(desk.write("places.ttl", dataset("places") + places))
    assert desk.triples("places") == (402, "counted")


def test_local_files_are_mirrors_by_content_and_not_by_name(desk):
    first = desk.write("a.nt", chain(2, "a"))
    desk.write("a.ttl", chain(3, "b"))
    desk.crawl(desk.write("c.ttl", dataset("both", f"void:dataDump <file:{first}>, <a.ttl>")))
    assert desk.triples("both") == (5, "counted")


def test_a_secret_in_a_publishers_iri_is_not_kept(desk):
    text = dataset("birds", "dct:publisher <https://example.org/us?token=s3cr3t>")
    desk.crawl(desk.write("c.ttl", text))
    assert "s3cr3t" not in repr(desk.records["birds"])


def test_removing_without_the_crawls_rules_withdraws_nothing(desk):
    desk.write("ruled.nt", chain(2, "a"))
    desk.configure('[[datasets]]\nslug = "ruled"\ndumps = ["ruled.nt"]\n')
    desk.crawl(desk.write("other.nt", chain(2, "b")))
    with pytest.raises(api.LodkinError, match="--config"):
        api.remove("other", api.Settings(store=desk.store))
    assert desk.states == {"ruled": "read", "other": "read"}


def test_the_base_url_outlasts_a_crawl_that_never_published(desk):
    desk.crawl(desk.write("a.nt", chain(2)), base_url="https://example.org/kin")
    manifest = api.publish(api.Settings(store=desk.store, embeddings=False))
    assert manifest.base_url == "https://example.org/kin/"


def test_a_declared_union_can_be_asked_for_its_measures(desk):
    desk.configure('[[unions]]\nslug = "both"\nmembers = ["a", "b"]\n')
    desk.crawl(desk.write("a.nt", chain(2, "a")), desk.write("b.nt", chain(3, "b")))
    api.publish(replace(desk.settings, embeddings=False))
    assert api.cocoe("both", desk.settings).results["both"].statistics.triples == 5
