"""`lodkin crawl`, `status` and `remove`, as whole processes."""

import json
import shutil
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from lodkin.store.snapshots import live_name, open_snapshot
from tests.crawl.crawling import PREFIXES, chain, dataset
from tests.crawl.net.site import Site, reply


@pytest.fixture
def store(example_store, tmp_path):
    return shutil.copytree(example_store, tmp_path / "store")


def test_an_unchanged_crawl_and_bad_input_leave_the_snapshot(lodkin, store, tmp_path):
    live = live_name(store)
    assert " 0 new, 0 changed" in lodkin("crawl", "--no-follow", "--store", store).stdout
    (tmp_path / "table.nt").write_text("a,b\n1,2\n")
    refused = lodkin("crawl", "--no-follow", "--store", store, "table.nt", status=1, cwd=tmp_path)
    assert refused.stderr.startswith("Error: table.nt: not RDF")
    assert (refused.stderr.count("\n"), live_name(store)) == (1, live)


def test_status_and_remove(lodkin, store):
    assert "medicines" in lodkin("status", "--store", store).stdout
    assert (
        lodkin("remove", "--store", store, "medicines").stdout == "medicines is no longer listed.\n"
    )
    assert open_snapshot(store).manifest.gone == ("medicines",)
    rows = lodkin("status", "--store", store, "--format", "tsv").stdout.splitlines()
    assert any(row.startswith("medicines\tremoved\t") for row in rows)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=lambda stop: stop.name)
def test_a_crawl_that_is_stopped_resumes_and_a_second_one_is_refused(lodkin, tmp_path, stop):
    store, asked, release = tmp_path / "store", threading.Event(), threading.Event()
    crawl = ["crawl", "--no-follow", "--no-embeddings", "--workers", "1", "--store", store]
    with Site() as site:
        text = "".join(dataset(name, f"void:dataDump <{name}.nt>") for name in "ab")
        site.routes |= {
            "/c.ttl": reply(PREFIXES + text),
            "/a.nt": reply(chain(2)),
            "/b.nt": lambda _: (asked.set(), release.wait(60)),
        }
        command = [sys.executable, "-m", "lodkin", *crawl, site.url("/c.ttl")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
            assert asked.wait(120)
            assert "another crawl" in lodkin(*crawl, status=1).stderr
            children = psutil.Process(first.pid).children()
            first.send_signal(stop)
            assert "Traceback" not in first.communicate(timeout=30)[1]
        release.set()
        _, left = psutil.wait_procs(children, timeout=0.5)
        assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
        site.routes["/b.nt"] = reply(status=404)
        resumed = lodkin(*crawl, "--max-failed-share", "0.4", status=1)
    assert "max_failed_share (0.4)" in resumed.stderr
    assert site.paths.count("/a.nt") == 1
    status = json.loads(lodkin("status", "--store", store, "--format", "json").stdout)
    assert [(d["state"], d["triples"]) for d in status["datasets"]] == [
        ("read", 2),
        ("failed", None),
    ]
    assert status["manifest"]["datasets"] == 2
