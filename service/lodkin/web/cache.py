"""Finished responses, kept within a bound. A snapshot never changes, so they never go stale."""

import threading
from typing import NamedTuple

from cachetools import LRUCache

Headers = list[tuple[str, str]]
Key = tuple[str | bytes, ...]

#: What Python spends on an entry's tuples, headers and places in the cache.
_OVERHEAD_BYTES = 2000


class Reply(NamedTuple):
    status: str
    headers: Headers
    body: bytes
    etag: str | None


class Cache:
    def __init__(self, capacity_bytes: int) -> None:
        self._entries: LRUCache[Key, tuple[Reply, int]] = LRUCache(
            capacity_bytes, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()

    def get(self, key: Key) -> Reply | None:
        with self._lock:
            entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Key, reply: Reply) -> None:
        size = _OVERHEAD_BYTES + len(reply.body) + sum(map(len, key))
        # One large reply must not push out thousands of small ones.
        if size <= self._entries.maxsize / 16:
            with self._lock:
                self._entries[key] = reply, size
