"""Immutable snapshots, and the one atomic switch that makes a new one live.

Whoever reads or fills a snapshot holds a shared lock on its folder. The system drops that lock
when the process ends, however it ends, so a folder that is neither live nor locked can go.
"""

import fcntl
import os
import re
import shutil
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec
import pyoxigraph as ox

from lodkin.errors import LodkinError
from lodkin.values.manifest import Manifest

#: Raise this with any change to a snapshot's files, or that gives its model other arrays for the
#: same datasets and settings. A snapshot of another layout is refused whole, and built anew.
LAYOUT = 7
#: A store may be a folder that already has other things, and those are never removed.
_OUR_NAME = re.compile("[0-9a-f]{32}")
_REBUILD = "run `lodkin publish` to build it again"


class NothingPublishedError(LodkinError):
    """The store has no live snapshot."""


class Snapshot:
    """A folder with the Oxigraph store, the model's arrays, the dump and the manifest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.absolute_folder = str(folder.absolute())
        self.layout_file = folder / "layout"
        self.graph_folder = folder / "graph"
        self.model_folder = folder / "model"
        self.manifest_file = folder / "manifest.json"
        self.dump_file = folder / "dump.nq.gz"
        self.statements_file = folder / "statements.ttl.zst"
        self.places_file = folder / "statements.places"
        self.facets_file = folder / "facets.msgpack"

    @property
    def has_our_layout(self) -> bool:
        """Whether this release reads it. Those of 0.1.0 name no layout."""
        return self.layout_file.exists() and self.layout_file.read_bytes() == b"%d" % LAYOUT

    @cached_property
    def manifest(self) -> Manifest:
        try:
            return msgspec.json.decode(self.manifest_file.read_bytes(), type=Manifest)
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise LodkinError(f"{self.manifest_file}: damaged ({error}); {_REBUILD}") from error

    @cached_property
    def graph(self) -> ox.Store:
        try:
            return ox.Store.read_only(str(self.graph_folder))
        except (OSError, RuntimeError) as error:
            raise LodkinError(f"{self.graph_folder}: unreadable ({error}); {_REBUILD}") from error


def live_name(store: Path) -> str:
    """The name of the live snapshot's folder."""
    try:
        return (store / "live").read_text(encoding="ascii", errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        message = f"{store}: nothing is published here; run `lodkin crawl`"
        raise NothingPublishedError(message) from None


def is_published(store: Path) -> bool:
    """Whether there is a live snapshot, in whatever state."""
    try:
        return (store / "snapshots" / live_name(store)).is_dir()
    except NothingPublishedError:
        return False


def open_snapshot(store: Path, *, any_layout: bool = False) -> Snapshot:
    """The snapshot that is live now. It stays on disk for as long as the object lives.

    One of another layout is refused, unless `any_layout` is given to see what will be replaced.
    """
    live_name(store)  # Says so if nothing is published, where the lock would only miss a folder.
    missing = NothingPublishedError(f"{store}: the live snapshot is missing; {_REBUILD}")
    if not (store / "snapshots").is_dir():
        raise missing
    with _locked(store / "snapshots", fcntl.LOCK_SH):
        folder = store / "snapshots" / live_name(store)
        if folder not in (store / "snapshots").iterdir():
            raise missing
        snapshot = Snapshot(folder)
        hold = ExitStack()
        hold.enter_context(_locked(folder, fcntl.LOCK_SH))
    weakref.finalize(snapshot, _release, hold, folder.absolute())
    if not (any_layout or snapshot.has_our_layout):
        raise LodkinError(f"{store}: the snapshot is from another release of lodkin; {_REBUILD}")
    return snapshot


def live_manifest(store: Path) -> Manifest | None:
    """The live snapshot's manifest, in any layout; `None` if there is none, or it is damaged."""
    try:
        return open_snapshot(store, any_layout=True).manifest
    except LodkinError:
        return None


@contextmanager
def new_snapshot(store: Path) -> Iterator[Snapshot]:
    """An empty snapshot to fill, which goes live when the block ends without an error."""
    draft = Snapshot(store / "snapshots" / os.urandom(16).hex())
    draft.folder.parent.mkdir(parents=True, exist_ok=True)
    remove_unused(store)  # What a killed run left behind may be the room that this one needs.
    try:
        with ExitStack() as hold:
            with _locked(store / "snapshots", fcntl.LOCK_SH):
                draft.model_folder.mkdir(parents=True)
                hold.enter_context(_locked(draft.folder, fcntl.LOCK_SH))
            draft.layout_file.write_bytes(b"%d" % LAYOUT)
            yield draft
            _go_live(draft, store)
    finally:
        remove_unused(store)


def remove_unused(store: Path) -> None:
    """Remove the snapshots that are not live and that nobody reads or fills."""
    unused = []
    with ExitStack() as claims:
        with _locked(store / "snapshots", fcntl.LOCK_EX):
            live = live_name(store) if (store / "live").exists() else None
            for folder in (store / "snapshots").iterdir():
                if folder.name != live and _OUR_NAME.fullmatch(folder.name):
                    with suppress(BlockingIOError, FileNotFoundError):
                        claims.enter_context(_locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB))
                        unused.append(folder)
        for folder in unused:
            # A server that may only read the store leaves this to the next publication.
            shutil.rmtree(folder, ignore_errors=True)


def _release(hold: ExitStack, folder: Path) -> None:
    """The last reader of a snapshot that has been replaced removes it."""
    hold.close()
    with suppress(OSError, NothingPublishedError):
        if live_name(folder.parents[1]) != folder.name:
            with _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(folder)


def _go_live(draft: Snapshot, store: Path) -> None:
    """Write the draft through to the disk first: after a power cut, what is live is whole."""
    pointer = draft.folder / "live"
    pointer.write_text(draft.folder.name, encoding="ascii")
    for path in (*draft.folder.rglob("*"), draft.folder, draft.folder.parent):
        _sync(path)
    with _locked(store / "snapshots", fcntl.LOCK_EX):
        pointer.replace(store / "live")
        _sync(store)


def _sync(path: Path) -> None:
    with _opened(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, mode)
        yield


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
