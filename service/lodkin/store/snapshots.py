"""Immutable snapshots, and the one atomic switch that makes a new one live."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec
import pyoxigraph as ox

from lodkin.errors import LodkinError
from lodkin.values.manifest import Manifest


class Snapshot:
    """A folder with the Oxigraph store, the model's arrays, the dump and the manifest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.graph_folder = folder / "graph"
        self.model_folder = folder / "model"
        self.manifest_file = folder / "manifest.json"
        self.dump_file = folder / "dump.nq.gz"
        #: Every statement, as Turtle in which our IRIs are relative.
        self.statements_file = folder / "statements.ttl.zst"

    @cached_property
    def manifest(self) -> Manifest:
        return msgspec.json.decode(self.manifest_file.read_bytes(), type=Manifest)

    @cached_property
    def graph(self) -> ox.Store:
        return ox.Store.read_only(str(self.graph_folder))


def open_snapshot(store: Path) -> Snapshot:
    """The snapshot that is live now."""
    try:
        name = (store / "live").read_text(encoding="ascii")
    except FileNotFoundError:
        raise LodkinError(f"{store}: nothing is published here; run `lodkin crawl`") from None
    return Snapshot(store / "snapshots" / name)


@contextmanager
def new_snapshot(store: Path) -> Iterator[Snapshot]:
    """An empty snapshot to fill, which goes live when the block ends without an error."""
    draft = Snapshot(store / "snapshots" / uuid.uuid4().hex)
    draft.model_folder.mkdir(parents=True)
    try:
        yield draft
    except BaseException:
        shutil.rmtree(draft.folder)
        raise
    pointer = draft.folder / "live"
    pointer.write_text(draft.folder.name, encoding="ascii")
    pointer.replace(store / "live")
