"""What a crawl leaves for a later publication."""

import io
from dataclasses import replace

from lodkin import api
from lodkin.settings.crawl import DatasetRule
from tests.crawl.crawling import chain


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


def test_the_base_url_outlasts_a_crawl_that_never_published(desk):
    desk.crawl(desk.write("a.nt", chain(2)), base_url="https://example.org/kin")
    manifest = api.publish(api.Settings(store=desk.store, embeddings=False))
    assert manifest.base_url == "https://example.org/kin/"


def test_a_declared_union_can_be_asked_for_its_measures(desk):
    desk.configure('[[unions]]\nslug = "both"\nmembers = ["a", "b"]\n')
    desk.crawl(desk.write("a.nt", chain(2, "a")), desk.write("b.nt", chain(3, "b")))
    api.publish(replace(desk.settings, embeddings=False))
    assert api.cocoe("both", desk.settings).results["both"].statistics.triples == 5
