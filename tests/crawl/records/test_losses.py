"""A bad day at the source withdraws nothing; a loss that lasts, or is accepted, does."""

import json
from datetime import datetime, timedelta

import pyoxigraph as ox
import pytest
from click.testing import CliRunner

from lodkin.api import crawling
from lodkin.cli.crawl import command
from lodkin.crawl.extract import visit
from lodkin.crawl.schedule import frontier
from lodkin.errors import LodkinError
from tests.crawl.crawling import PREFIXES, chain, dataset, slugs
from tests.crawl.net.site import reply

NAMES = "abcdefghij"
ERROR_BODY = '{"@context": {"@vocab": "urn:e:"}, "@type": "Error", "status": 500}'


@pytest.fixture(autouse=True)
def wait(monkeypatch):
    """Moves on the clock of visits, which starts at 23:00."""

    class Clock(datetime):
        moment = datetime.fromisoformat("2030-01-01T23:00Z")

        @classmethod
        def now(cls, tz=None):
            return cls.moment

    def advance(**span):
        Clock.moment += timedelta(**span)

    for module in (visit, frontier):
        monkeypatch.setattr(module, "datetime", Clock)
    return advance


def catalogue(names, *statements):
    return ":all a dcat:Catalog .\n" + "".join(dataset(name, *statements) for name in names)


def turtle_file(desk, site, names):
    return desk.write("c.ttl", catalogue(names))


def with_dumps(desk, site, names):
    for name in names:
        desk.write(f"{name}.nt", chain(1, name))
    listed = "".join(dataset(name, f"void:dataDump <{name}.nt>") for name in names)
    return desk.write("c.ttl", catalogue("") + listed)


def bare_iris(desk, site, names):
    """Cut after the list of datasets, and before some of their descriptions."""
    listed = ", ".join(f":{name}" for name in NAMES)
    return desk.write("c.ttl", f":all dcat:dataset {listed} .\n" + catalogue(names))


def download(desk, site, names):
    site.routes["/c.ttl"] = reply(PREFIXES + catalogue(names), ETag=f'"{names}"')
    return site.url("/c.ttl")


def pages(desk, site, names, totals=()):
    """Two datasets to a page."""
    for page in range(len(names) // 2 + 1):
        text = catalogue(names[2 * page : 2 * page + 2])
        text += f"<> hydra:next <{page + 1}.ttl> ." * (2 * page + 2 < len(names))
        text += f"<> hydra:totalItems {totals[min(page, len(totals) - 1)]} ." if totals else ""
        site.routes[f"/{page}.ttl"] = reply(PREFIXES + text)
    return site.url("/0.ttl")


def lod_data(desk, site, names):
    entries = {n: {"_id": n, "identifier": n, "title": n, "full_download": []} for n in names}
    return desk.write("lod-data.json", json.dumps(entries))


def folder(desk, site, names):
    for name in NAMES:
        path = desk.write(f"dumps/{name}.nt", chain(1, name))
        if name not in names:
            path.unlink()
    return path.parent


SOURCES = [turtle_file, with_dumps, download, pages, lod_data, folder]


@pytest.mark.parametrize(
    ("source", "left"),
    [(source, left) for source in SOURCES for left in ("", "abcd") if left or source != lod_data],
)
def test_a_large_loss_is_held_until_a_later_day_confirms_it(desk, site, wait, source, left):
    desk.crawl(source(desk, site, NAMES))
    good, lost = desk.records, list(NAMES[len(left) :])
    source(desk, site, left)
    for _ in range(2):
        report = desk.crawl()
        assert (slugs(report.held), report.gone, report.unchanged) == (lost, (), len(left))
        wait(hours=2)  # Past midnight, but the same bad day.
    assert [desk.records[slug].dataset for slug in lost] == [good[slug].dataset for slug in lost]
    assert {desk.states[slug] for slug in lost} == {"stale"}
    (told,) = crawling.status(desk.settings).sources
    assert f"lists {len(left)} datasets, and lacks {len(lost)} of the 10" in told.failure.message
    wait(days=1)
    report = desk.crawl()
    assert (slugs(report.gone), report.failed) == (lost, ())
    assert crawling.status(desk.settings).sources[0].failure is None


@pytest.mark.parametrize("source", [*SOURCES, bare_iris])
def test_a_source_that_recovers_has_lost_nothing(desk, site, wait, source):
    desk.crawl(source(desk, site, NAMES))
    good = desk.states
    source(desk, site, "ab")
    assert len(desk.crawl().held) == 8
    wait(days=7)
    source(desk, site, NAMES)
    report = desk.crawl()
    assert (desk.states, report.new, report.gone) == (good, (), ())


@pytest.mark.parametrize("source", SOURCES)
def test_a_small_loss_passes_silently_and_a_large_one_when_told(desk, site, source, caplog):
    desk.crawl(source(desk, site, NAMES))
    source(desk, site, NAMES[2:])
    report = desk.crawl()
    assert (slugs(report.gone), report.failed, caplog.text) == (["a", "b"], (), "")
    source(desk, site, "j")
    assert len(desk.crawl().held) == 7
    assert len(desk.crawl(accept_losses=True).gone) == 7


def test_another_loss_or_a_failure_confirms_nothing(desk, site, wait):
    desk.crawl(download(desk, site, NAMES))
    download(desk, site, "")
    desk.crawl()
    wait(days=1)
    site.routes["/c.ttl"] = reply(status=503)
    with pytest.raises(LodkinError, match="503"):
        desk.crawl()
    download(desk, site, "abcdk")
    report = desk.crawl()
    assert (slugs(report.held), slugs(report.new), report.gone) == (list("efghij"), ["k"], ())


def test_a_dataset_that_slips_between_pages_is_not_gone(desk, site, wait):
    desk.crawl(pages(desk, site, NAMES, [10]))
    for slipped in "ce":
        pages(desk, site, NAMES.replace(slipped, ""), [10, 9])
        report = desk.crawl()
        assert (slugs(report.failed), report.gone) == ([slipped], ())
        assert "lists 9 datasets but announces 10" in report.held[0].failure.message
        wait(days=1)
    assert slugs(desk.crawl().gone) == ["e"]
    pages(desk, site, "abcdfghi", [8])
    assert slugs(desk.crawl().gone) == ["j"]


def test_pages_that_end_early_hold_even_a_small_share(desk, site):
    first = PREFIXES + catalogue(f"n{number}" for number in range(30))
    site.routes["/0.ttl"] = reply(first + "<> hydra:next <1.ttl> .")
    site.routes["/1.ttl"] = reply(PREFIXES + catalogue("abc"))
    desk.crawl(site.url("/0.ttl"))
    site.routes["/0.ttl"] = reply(first)
    report = desk.crawl()
    assert (slugs(report.held), report.gone) == (["a", "b", "c"], ())


def test_a_catalogue_with_a_lasting_syntax_error_can_still_drop_a_dataset(desk, wait):
    desk.crawl(desk.write("c.ttl", ":bad :statement .\n" + catalogue(NAMES)))
    desk.write("c.ttl", ":bad :statement .\n" + catalogue(NAMES[1:]))
    assert slugs(desk.crawl().held) == ["a"]
    wait(days=1)
    assert slugs(desk.crawl().gone) == ["a"]


def n_triples(names):
    quads = ox.parse(PREFIXES + catalogue(names), ox.RdfFormat.TURTLE)
    return "".join(f"{quad} .\n" for quad in quads)


def json_lines(names):
    context = {"@context": "https://schema.org", "@type": "Dataset"}
    return "\n".join(json.dumps(context | {"@id": f"urn:x:{n}", "name": n}) for n in names)


def web_page(names):
    scripts = (f"<script type=application/ld+json>{json_lines(name)}</script>" for name in names)
    return f"<!doctype html><html>{''.join(scripts)}</html>"


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        (n_triples, "<http://exa"),
        (n_triples, "<a:bad line\n"),
        (lambda names: PREFIXES + catalogue(names), ":j a void"),
        (lambda names: PREFIXES + ":bad :statement .\n" + catalogue(names), ":j a void"),
        (json_lines, '\n{"@con'),
        (web_page, "<scr"),
    ],
)
def test_a_cut_or_a_new_syntax_error_withdraws_nothing_while_it_lasts(desk, wait, text, tail):
    desk.crawl(desk.write("c", text(NAMES)))
    for left in (9, 9, 8, 8):
        desk.write("c", text(NAMES[:left]).removesuffix("</html>") + tail)
        report = desk.crawl()
        assert (slugs(report.held), report.gone) == (list(NAMES[left:]), ())
        wait(days=1)
    desk.write("c", text(NAMES[:8]))
    assert slugs(desk.crawl().gone) == ["i", "j"]


def test_a_page_that_is_cut_before_its_link_to_the_next_withdraws_nothing(desk, site, wait):
    desk.crawl(pages(desk, site, NAMES))
    site.routes["/3.ttl"] = reply(PREFIXES + catalogue("gh") + "<> hydra")
    for _ in range(3):
        assert slugs(desk.crawl().held) == ["i", "j"]
        wait(days=1)
    assert slugs(desk.crawl(accept_losses=True).gone) == ["i", "j"]


def test_a_page_that_never_had_an_end_tag_can_drop_a_dataset(desk):
    for names in (NAMES, NAMES[1:]):
        report = desk.crawl(desk.write("c.html", web_page(names).removesuffix("</html>")))
    assert slugs(report.gone) == ["a"]


def test_renamed_files_are_no_loss(desk, site):
    dumps = folder(desk, site, NAMES)
    desk.crawl(dumps)
    for path in list(dumps.iterdir()):
        path.rename(path.with_stem(path.stem + "-2030"))
    assert desk.crawl().failed == ()


def test_a_crawl_that_is_stopped_before_it_decides_forgets_no_loss(desk, site, monkeypatch):
    desk.crawl(pages(desk, site, NAMES))
    pages(desk, site, "a")
    with monkeypatch.context() as patch:
        patch.setattr(frontier, "settle", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            desk.crawl()
    assert desk.crawl(desk.write("z.nt", chain(1))).gone == ()
    assert len(desk.crawl().held) == 9


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(("body", "left"), [(ERROR_BODY, 2), (chain(200), 200)])
def test_a_dump_that_shrinks_keeps_its_results_for_a_day(desk, site, wait, listed, body, left):
    site.routes["/c.ttl"] = reply(PREFIXES + dataset("a", "void:dataDump <a.nt>"))
    site.routes["/a.nt"] = reply(chain(317), ETag='"1"')
    desk.crawl(site.url("/c.ttl" if listed else "/a.nt"))
    site.routes["/a.nt"] = reply(body, ETag='"2"')
    for _ in range(2):
        (held,) = desk.crawl().held
        assert (held.state, held.triples) == ("stale", 317)
        assert held.failure.message.endswith(f"a.nt: fell from 317 triples to {left}")
    wait(days=1)
    assert (desk.crawl().failed, desk.triples("a")) == ((), (left, "counted"))


def test_a_dump_may_shrink_a_little_or_as_far_as_the_operator_allows(desk):
    desk.crawl(desk.write("a.nt", chain(1000)))
    for size, told in [(800, {}), (300, {"max_lost_share": 0.7}), (1, {"accept_losses": True})]:
        report = desk.crawl(desk.write("a.nt", chain(size)), **told)
        assert (report.failed, desk.triples("a")) == ((), (size, "counted"))


@pytest.mark.parametrize(("access", "state"), [("", "described"), ("void:dataDump <b.nt>", "read")])
def test_a_description_that_loses_its_dump_keeps_its_results_for_a_day(desk, wait, access, state):
    desk.write("a.nt", chain(30))
    desk.write("b.nt", chain(2))
    desk.crawl(desk.write("c.ttl", dataset("a", "void:dataDump <a.nt>")))
    desk.write("c.ttl", dataset("a", access))
    for _ in range(2):
        assert [(held.state, held.triples) for held in desk.crawl().held] == [("stale", 30)]
    wait(days=1)
    desk.crawl()
    assert (desk.states, desk.crawl().unchanged) == ({"a": state}, 1)


def test_the_job_fails_on_a_loss_and_on_an_outage_but_not_on_the_long_dead(desk, site, monkeypatch):
    def run(*flags):
        result = CliRunner().invoke(command, [*flags, "--store", str(desk.store)])
        return str(result.exception or "")

    monkeypatch.setattr(
        "lodkin.api.crawl", lambda _, s, **__: desk.crawl(accept_losses=s.accept_losses)
    )
    listed = "".join(dataset(name, f"void:dataDump <{name}.nt>") for name in NAMES)
    site.routes |= {f"/{name}.nt": reply(chain(9, name)) for name in "abcd"}
    site.routes["/c.ttl"] = reply(PREFIXES + listed)
    desk.crawl(site.url("/c.ttl"))
    assert run() == ""
    site.routes["/a.nt"] = reply(ERROR_BODY)
    assert "1 dataset is held as stale" in run()
    assert run("--accept-losses") == ""
    site.routes |= {f"/{name}.nt": reply(status=500) for name in "bcd"}
    assert run().startswith("3 of 4 that were readable last time failed")
    assert run() == ""


def test_status_gives_the_size_that_is_published(desk):
    desk.write("a.nt", chain(2) + "a bad line\n")
    desk.crawl(desk.write("c.ttl", dataset("a", "void:triples 50", "void:dataDump <a.nt>")))
    assert desk.triples("a") == (2, "lower-bound")
    assert crawling.status(desk.settings).datasets[0].triples == 50


def test_a_dataset_that_is_left_with_its_iri_alone_counts_once(desk):
    def listing(bare):
        full = "".join(dataset(f"d{n}", 'dct:description "Data"') for n in range(bare, 14))
        members = ", ".join(f":d{n}" for n in range(14))
        return desk.write("c.ttl", f":c a dcat:Catalog; dcat:dataset {members} .\n{full}")

    desk.crawl(listing(0))
    report = desk.crawl(listing(3))
    assert slugs(report.held) == ["d0", "d1", "d2"]
    assert "lacks 3 of the 14" in desk.records["d0"].failure.message
