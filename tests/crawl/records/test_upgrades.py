"""The first crawl after an upgrade reads all again, and reports only what has really changed."""

import pytest
from msgspec.structs import replace

from lodkin import api
from lodkin.crawl.extract import visit
from lodkin.settings.crawl import UnionRule
from lodkin.values.dataset import Dataset
from lodkin.values.profile import Basis, Figure, Profile
from lodkin.values.visit import Findings
from tests.crawl.crawling import chain, dataset, slugs

UNIONS = (UnionRule(slug="both", members=("same", "renamed")),)


def catalogue(desk, title):
    listed = "".join(dataset(name, f"void:dataDump <{name}.nt>") for name in ("same", "edited"))
    return desk.write(
        "c.ttl",
        f'{listed}:renamed a void:Dataset; dct:title "{title}"; void:dataDump <renamed.nt> .',
    )


@pytest.fixture
def upgraded(desk, monkeypatch):
    """Crawled by a release that made no sketch, found no title in a dump, and miscounted."""
    succeeded = visit._succeeded

    def as_before(earlier, findings, *arguments):
        if (data := findings.data) and data.description.titles:
            observed = replace(data.observed, entities=Figure(99, data.observed.triples.basis))
            data = replace(
                data, observed=observed, description=replace(data.description, titles=())
            )
        return succeeded(
            earlier,
            replace(findings, data=data and replace(data, sketch=None, cocoe=None)),
            *arguments,
        )

    for name in ("same", "edited", "renamed"):
        desk.write(f"{name}.nt", chain(3, name))
    own = desk.write("own.ttl", dataset("own") + chain(30))
    with monkeypatch.context() as patch:
        patch.setattr(visit, "_REVISION", 1)
        patch.setattr(visit, "_succeeded", as_before)
        desk.crawl(catalogue(desk, "Renamed"), own, unions=UNIONS)
    return desk


def test_the_same_bytes_are_no_change_though_they_are_read_differently(upgraded):
    before, report = upgraded.records, upgraded.crawl()
    assert (report.changed, report.unchanged) == ((), 5)
    assert all(record.dataset != before[slug].dataset for slug, record in upgraded.records.items())
    assert len(api.history("own", upgraded.settings).changes) == 1
    upgraded.write("same.nt", chain(4, "same"))
    assert slugs(upgraded.crawl().changed) == ["both", "same"]


def test_real_changes_are_reported_even_if_no_figure_moves(upgraded):
    upgraded.write("edited.nt", chain(3, "other"))
    catalogue(upgraded, "Called otherwise")
    edits = {status.slug: status.change.edited for status in upgraded.crawl().changed}
    assert edits == {"edited": ("details of its profile",), "renamed": ("title",)}


@pytest.mark.parametrize("is_catalogue", [False, True])
def test_fewer_triples_in_the_same_bytes_are_no_sudden_loss(desk, monkeypatch, is_catalogue):
    def as_before(earlier, _, *arguments):
        data = Dataset(observed=Profile(triples=Figure(1000, Basis.COUNTED)))
        return succeeded(earlier, Findings(data=data), *arguments)

    with monkeypatch.context() as patch:
        succeeded = visit._succeeded
        patch.setattr(visit, "_REVISION", 1)
        patch.setattr(visit, "_succeeded", as_before)
        desk.crawl(desk.write("a.ttl", dataset("b") + dataset("c") if is_catalogue else chain(3)))
    report = desk.crawl()
    assert (report.failed, slugs(report.new)) == ((), ["b", "c"] * is_catalogue)
