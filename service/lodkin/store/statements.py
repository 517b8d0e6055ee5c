"""A snapshot's statements as Turtle text, in which our IRIs are relative.

Each passage is a Zstandard frame. So the file reads as one document, and yet one dataset's
description can be read alone, several times faster than it can be gathered from the graph.
"""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from lodkin.store.snapshots import Snapshot
from lodkin.zstd import zstd

#: The start and the size of the frame about each path.
_Places = dict[str, tuple[int, int]]


class Passage(NamedTuple):
    text: str
    #: The path of the resource, if this is all that is said of it and its fragments.
    about: str | None = None


def write_statements(snapshot: Snapshot, passages: Iterable[Passage]) -> None:
    places: _Places = {}
    with snapshot.statements_file.open("wb") as file:
        for text, about in passages:
            place = file.tell(), file.write(zstd.compress(text.encode()))
            if about:
                places[about] = place
    snapshot.places_file.write_bytes(msgspec.msgpack.encode(places))


class Passages:
    def __init__(self, snapshot: Snapshot) -> None:
        self._file = snapshot.statements_file
        self._places = msgspec.msgpack.decode(snapshot.places_file.read_bytes(), type=_Places)

    def about(self, path: str) -> str | None:
        if path not in self._places:
            return None
        start, size = self._places[path]
        with self._file.open("rb") as file:
            file.seek(start)
            return zstd.decompress(file.read(size)).decode()
