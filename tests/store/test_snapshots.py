import errno
import os
import subprocess
import sys

import pytest

from lodkin.errors import LodkinError
from lodkin.store.snapshots import new_snapshot, open_snapshot, remove_unused
from tests.web.snapshots import publish

STALLED_PUBLISHER = """
import pathlib, sys
from lodkin.store.snapshots import new_snapshot
with new_snapshot(pathlib.Path(sys.argv[1])) as draft:
    draft.dump_file.write_text("half")
    print(draft.folder.name, flush=True)
    sys.stdin.read()
"""


def names(store):
    return {folder.name for folder in (store / "snapshots").iterdir()}


def test_a_reader_holds_its_snapshot(tmp_path):
    first = publish(tmp_path)
    reader = open_snapshot(tmp_path)
    publish(tmp_path)
    third = publish(tmp_path)
    assert names(tmp_path) == {first.name, third.name}
    assert len(reader.graph) == reader.manifest.triples
    del reader
    assert names(tmp_path) == {third.name}


def test_a_killed_publisher_leaves_the_last_snapshot_live(tmp_path):
    live = publish(tmp_path)
    command = [sys.executable, "-c", STALLED_PUBLISHER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as publisher:
        draft = publisher.stdout.readline().decode().strip()
        remove_unused(tmp_path)
        assert names(tmp_path) == {live.name, draft}
        publisher.kill()
    assert open_snapshot(tmp_path).folder == live
    with new_snapshot(tmp_path):
        assert draft not in names(tmp_path)


def test_a_disk_that_fills_at_the_last_moment(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    live = publish(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        publish(tmp_path)
    assert open_snapshot(tmp_path).folder == live
    assert names(tmp_path) == {live.name}


def test_a_failed_first_publication_leaves_nothing(tmp_path):
    with pytest.raises(SyntaxError):
        publish(tmp_path, "not TriG")
    assert names(tmp_path) == set()
    with pytest.raises(LodkinError, match="nothing is published"):
        open_snapshot(tmp_path)


@pytest.mark.parametrize("damaged", ["../../live", "manifest.json", "graph/CURRENT"])
@pytest.mark.parametrize("content", [b"", b"\xff\x00"])
def test_damage_is_named_and_publishing_mends_it(tmp_path, damaged, content):
    def read():
        snapshot = open_snapshot(tmp_path)
        return snapshot.manifest.triples == len(snapshot.graph)

    (publish(tmp_path) / damaged).write_bytes(content)
    with pytest.raises(LodkinError, match="lodkin publish"):
        read()
    publish(tmp_path)
    assert read()
