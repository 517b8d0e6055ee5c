"""What changes between crawls is kept, reported, published and forgotten as it should be."""

import json
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from lodkin import api
from lodkin.cli.main import main
from lodkin.crawl.records import thinning
from lodkin.crawl.records.changes import MAX_NAMES, change_between
from lodkin.crawl.records.history import history_of, keep_history
from lodkin.errors import LodkinError, Reason
from lodkin.settings.crawl import DatasetRule
from lodkin.store import history as tables
from lodkin.store.history_blobs import pack_history
from lodkin.store.records import open_records
from lodkin.store.snapshots import open_snapshot
from lodkin.values.dataset import Dataset
from lodkin.values.description import Description
from lodkin.values.history import ListChange
from lodkin.values.profile import Basis, Figure, Partition, Problem, Profile
from lodkin.values.record import Failure, Record, State
from tests.crawl.crawling import Desk, chain, dataset
from tests.publish.shapes import violations
from tests.web.apps import client_of
from tests.web.pages.reading import BASE, assert_inert, read, texts

EX, ATOM = "http://example.org/", "{http://www.w3.org/2005/Atom}"
BY, NC = (f"https://creativecommons.org/licenses/{name}/4.0/" for name in ("by", "by-nc"))
START = datetime(2030, 1, 1, tzinfo=UTC)
QUICK = {"embeddings": False, "sweeps": 10, "workers": 1}


def describe(desk, size, kind, licence):
    desk.write("birds.ttl", chain(size - 1) + f":x a :{kind} .")
    birds = dataset("birds", "void:dataDump <birds.ttl>", f"dct:license <{licence}>")
    return desk.write("c.ttl", birds + dataset("rocks", "void:dataDump <rocks.nt>"))


def live_through(desk):
    """Birds shrink and turn non-commercial; rocks fail, come back, and fail twice."""
    rocks = desk.write("rocks.nt", chain(3, "rock"))
    desk.crawl(describe(desk, 20, "Gull", BY))
    rocks.unlink()
    describe(desk, 15, "Tern", NC)
    report = desk.crawl()
    desk.write("rocks.nt", chain(3, "rock"))
    desk.crawl()
    rocks.unlink()
    desk.crawl()
    desk.crawl()
    return report


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        desk = Desk(tmp_path_factory.mktemp("lived"), patch)
        desk.second_report = live_through(desk)
    api.publish(replace(desk.settings, **QUICK, base_url=BASE))
    return desk


def run(desk, *arguments):
    done = CliRunner().invoke(main, [*arguments, "--store", str(desk.store)])
    assert done.exit_code == 0, done.output
    return done.output


def sizes(desk, link):
    where = f"?dataset {link} [ dqv:isMeasurementOf lk:Triples ; dqv:value ?n ]"
    return sorted(int(n) for (n,) in api.query(f"SELECT ?n {{ {where} }}", desk.settings))


def test_the_report_has_old_and_new_values_and_can_be_read_again(lived):
    assert api.report(2, lived.settings) == lived.second_report
    assert [crawl.failed for crawl in api.crawls(lived.settings)] == [0, 1, 0, 1, 1]
    table = run(lived, "report", "2")
    for phrase in (
        "triples 20 → 15",
        f"licence {BY} → {NC}",
        "gained class Tern",
        "lost class Gull",
    ):
        assert phrase in table
    (birds,) = json.loads(run(lived, "report", "2", "--format", "json"))["changed"]
    size = birds["change"]["figures"][0]
    assert (size["name"], size["old"]["value"], size["new"]["value"]) == ("triples", 20, 15)
    assert {"name": "licences", "gained": [NC], "lost": [BY]} in birds["change"]["lists"]
    assert len(run(lived, "report", "--list").splitlines()) == 2 + 5
    with pytest.raises(LodkinError, match="no report of crawl 9; the store has 1 to 5"):
        api.report(9, lived.settings)


def test_status_says_since_when_and_how_often(lived):
    status = api.status(lived.settings)
    birds, rocks = status.datasets
    assert (birds.sizes, birds.uptime.share, status.sources[0].uptime.visits) == ((20, 15), 1, 5)
    up = rocks.uptime
    assert (up.visits, up.failures, up.outages, up.failures_in_a_row) == (5, 3, 2, 2)
    assert "2 visits in a row, outage no. 2" in run(lived, "status")
    assert "read again" in run(lived, "history", EX + "rocks")


def test_the_past_is_published_apart_from_the_present(lived):
    assert sizes(lived, "lk:pastMeasurement") == [20]
    assert sizes(lived, "dqv:hasQualityMeasurement") == [3, 15]
    assert len(api.query("SELECT * { ?visit lk:failure ?reason }", lived.settings)) == 1
    assert api.query(f"ASK {{ ?d lk:change/lk:lostClass <{EX}Gull> }}", lived.settings).askAnswer
    graph = open_snapshot(lived.store).graph
    said = [quad.triple for quad in graph if "/dataset/" in quad.subject.value]
    assert violations([each for each in said if "#cocoe-" not in str(each)]) == []


def test_the_pages_and_the_feed(lived):
    with client_of(lived.store, embeddings=False) as client:
        birds, rocks = (read(client, f"dataset/{slug}.html") for slug in ("birds", "rocks"))
        assert_inert(birds)
        assert "From 20 triples to 15" in birds.select_one("#history .sizes")["aria-label"]
        assert "2 of 5 visits" in texts(rocks, "#history")[0]
        assert "at 2 visits in a row" in texts(rocks, ".notice")[0]
        assert "at the address. It has failed since" in texts(read(client, "status"), "main")[0]

        def feed(query=""):
            response = client.get(f"{BASE}changes.atom{query}")
            assert response.mimetype == "application/atom+xml"
            entries = ElementTree.fromstring(response.data).iter(ATOM + "entry")
            return {each.findtext(ATOM + "id"): each.findtext(ATOM + "title") for each in entries}

        assert len(feed()) == 6
        assert next(iter(feed().values())) == "Rocks: Began to fail (not found)"
        assert next(iter(feed("?dataset=birds").values())).startswith("Birds: Triples 20 → 15; ")
        assert client.get(BASE + "changes.atom?dataset=no%20such>").status_code == 404


def test_a_backup_has_it_all(lived, tmp_path):
    api.backup(tmp_path / "copy", lived.settings)
    api.restore(tmp_path / "copy", restored := api.Settings(store=tmp_path / "store"))
    assert api.history("rocks", restored) == api.history("rocks", lived.settings)
    assert api.report(2, restored) == lived.second_report


def test_it_follows_renames_and_merges_and_goes_with_a_removal(desk):
    live_through(desk)
    birds, rocks = (api.history(slug, desk.settings) for slug in ("birds", "rocks"))
    desk.crawl(datasets=(DatasetRule(names=("birds",), slug="fowl"),))
    *before, renaming = api.history("fowl", desk.settings).changes
    assert (tuple(before), renaming.former_slugs) == (birds.changes, ("birds",))
    desk.crawl(datasets=(DatasetRule(names=("fowl", "rocks"), slug="fowl"),))
    both = api.history("rocks", desk.settings)
    assert both.changes[:4] == rocks.changes
    assert [each[:2] for each in both.merged.values()] == [birds.changes]
    api.publish(replace(desk.settings, **QUICK))
    assert sizes(desk, "lk:pastMeasurement") == [3, 15, 20]
    desk.remove("fowl")
    with open_records(desk.store) as records:
        assert [records.history.get(slug) for slug in ("fowl", "birds", "rocks")] == [None] * 3
    report = api.report(2, desk.settings)
    assert (report.changed, report.failed) == ((), ())


def test_a_dataset_that_turns_private_keeps_only_counts(desk):
    live_through(desk)
    desk.crawl(datasets=(DatasetRule(names=("birds",), private=True),))
    describe(desk, 16, "Skua", BY)
    desk.crawl(datasets=(DatasetRule(names=("birds",), private=False),))
    history = api.history("birds", desk.settings)
    assert history.sizes == (20, 15, 16)
    remembered = repr([history, *(api.report(n, desk.settings) for n in range(1, 8))])
    assert [word for word in ("Gull", "Tern", "creativecommons") if word in remembered] == []


def test_old_reports_give_way_and_their_counts_stay_longer(desk, monkeypatch):
    monkeypatch.setattr(tables, "MIN_REPORTS_BYTES", 1)
    monkeypatch.setattr(tables, "REPORTS_SHARE", 0)
    monkeypatch.setattr(tables, "MAX_CRAWLS", 2)
    for _ in range(3):
        desk.crawl(desk.write("c.ttl", dataset("a", "void:triples 1")))
    kept = [(crawl.number, crawl.has_report) for crawl in api.crawls(desk.settings)]
    assert kept == [(2, False), (3, True)]


def read_as(week=0, triples=9, classes="", failure=None, licence=BY, problems=()):
    basis = Basis.LOWER_BOUND if problems else Basis.COUNTED
    profile = Profile(
        triples=Figure(triples, basis),
        class_count=Figure(len(classes), basis),
        classes=tuple(Partition(EX + name) for name in classes),
        problems=problems,
        problem_count=len(problems),
    )
    return Record(
        slug="a",
        dataset=Dataset(description=Description(licences=(licence,)), observed=profile),
        state=State.STALE if failure else State.READ,
        failure=failure,
        described_at=START,
        observed_at=START,
        visited_at=START + timedelta(weeks=week),
    )


BAD_LINE, CUT_OFF = (Problem("f", "bad"),), (Problem("f", "cut", stops=True),)


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (read_as(classes="A"), ListChange("classes", lost=(EX + "B",))),
        (read_as(0, 900, "A", problems=BAD_LINE), ListChange("classes", lost=(EX + "B",))),
        (read_as(0, 9, "AC", problems=BAD_LINE), ListChange("classes", (EX + "C",))),
        (read_as(0, 900, "AC", problems=CUT_OFF), ListChange("classes", (EX + "C",))),
        (read_as(classes="AB", licence=EX + "?key=1"), ListChange("licences", (), (BY,), 1)),
        (read_as(classes=["A", "B", "x" * 300]), ListChange("classes", more_gained=1)),
    ],
)
def test_only_what_is_known_and_safe_is_named(new, expected):
    assert change_between(read_as(classes="AB"), new, START).lists == (expected,)


def test_a_long_list_is_counted():
    (change,) = change_between(read_as(), read_as(classes=list(map(str, range(50)))), START).lists
    assert (len(change.gained), change.more_gained) == (MAX_NAMES, 50 - MAX_NAMES)


@settings(max_examples=5)
@given(chance=st.integers().map(random.Random))
def test_thinning_keeps_the_totals_and_an_unbroken_line(tmp_path_factory, chance):
    down, old, failures = Failure(Reason.TIMED_OUT, "slow"), read_as(), 0
    with (
        open_records(tmp_path_factory.mktemp("thin"), create=True) as records,
        records.transaction(),
    ):
        for week in range(1, 100):
            failure = down if chance.random() < 0.3 else None
            size, classes = chance.randrange(5), chance.sample("ABC", 2)
            new = read_as(week, size, classes, failure, NC if week >= 70 else BY)
            keep_history(new, [old], records, new.visited_at)
            old, failures = new, failures + bool(failure)
        history = history_of(old, records)
    uptime, changes = history.availability.uptime, history.changes
    assert (uptime.visits, uptime.failures) == (100, failures)
    assert len(history.availability.spells) == thinning.MAX_SPELLS
    assert (
        len(changes) <= thinning.MIN_CHANGES
        or len(pack_history(history)) <= 1.1 * thinning.MIN_BYTES
    )
    steps = [each for change in changes for each in change.figures if each.name == "triples"]
    assert [each.old for each in steps[1:]] == [each.new for each in steps[:-1]]
    assert (history.sizes[0], steps[-1].new) == (9, old.dataset.triples)
    assert [each.old_state for each in changes[1:]] == [each.new_state for each in changes[:-1]]
    licences = [each for change in changes for each in change.lists if each.name == "licences"]
    assert licences == [ListChange("licences", (NC,), (BY,))]
