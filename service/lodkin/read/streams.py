"""Bytes as a stream of chunks."""

import io
from collections.abc import Callable, Iterator
from itertools import chain

from lodkin.errors import Reason
from lodkin.read.files import ReadError

Chunks = Iterator[bytes]


class ChunkFile(io.RawIOBase):
    """Chunks as a file, for the libraries that want one. `on_read` may raise to stop them."""

    def __init__(self, chunks: Chunks, on_read: Callable[[], None] = lambda: None) -> None:
        self._chunks = filter(None, chunks)
        self._on_read = on_read
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return self._current.read() + b"".join(self._chunks)
        self._on_read()
        if (data := self._current.read(size)) or not size:
            return data
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.read(size)

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def peek(chunks: Chunks) -> tuple[bytes, Chunks]:
    """The first chunk, and the stream as it was."""
    first = next(chunks, b"")
    return first, chain([first], chunks)


def recut(
    chunks: Chunks, boundary: Callable[[bytes, bytes], int], name: str, limit: int, end: bytes = b""
) -> Chunks:
    """Cut the stream anew, and put `end` after each piece.

    `boundary` is given what is left over and the next chunk, and gives a place in that chunk, or 0.
    """
    rest = b""
    for chunk in chunks:
        if cut := boundary(rest, chunk):
            yield b"".join((rest, memoryview(chunk)[:cut], end))
            rest = b""
        rest += chunk[cut:]
        if len(rest) > limit:
            raise ReadError(Reason.TOO_LARGE, name, f"a line exceeds max_line_bytes ({limit})")
    if rest:
        yield rest + end
