"""Files as streams of chunks, out of their compression and archives, which are told by
content.
"""

import bz2
import io
import lzma
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

from isal import igzip, isal_zlib

from lodkin.errors import Reason
from lodkin.read.files import DumpFile, ReadError, ReadTracker
from lodkin.zstd import zstd

Chunks = Iterator[bytes]

#: The first chunk is what a syntax is told from; the others are long enough to work on in bulk.
HEAD_BYTES = 1 << 18
CHUNK_BYTES = 1 << 21
#: A read that meets damage gives nothing, so what is packed is read in smaller pieces.
_PIECE_BYTES = 1 << 16

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"BZh[1-9]": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    NotImplementedError,
    OSError,
    UnicodeDecodeError,
    isal_zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)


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


def after_last_line(_: bytes, chunk: bytes) -> int:
    """A boundary for `recut`: the last line end, of any kind."""
    # A final carriage return may be half of a line end.
    return chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1


@dataclass(frozen=True)
class UnpackedFile:
    """An unpacked file. Its chunks must be read before the next member is asked for."""

    name: str
    chunks: Chunks


def unpacked_files(file: DumpFile, tracker: ReadTracker) -> Generator[UnpackedFile]:
    """All that is in `file`. A member that cannot be opened is noted, and the rest go on."""
    try:
        stream = file.path.open("rb")
    except OSError as error:
        reason = Reason.ACCESS_DENIED if isinstance(error, PermissionError) else Reason.NOT_FOUND
        raise ReadError(reason, file.name, error.strerror or str(error)) from error
    with stream:
        yield from _unpack(stream, file.name, 0, tracker)


def _unpack(
    stream: IO[bytes], name: str, layer: int, tracker: ReadTracker
) -> Iterator[UnpackedFile]:
    if layer > (limit := tracker.settings.max_archive_depth):
        raise ReadError(Reason.TOO_LARGE, name, f"packed deeper than max_archive_depth ({limit})")
    head, chunks = peek(_chunks(stream, name, layer, tracker))
    for magic, decompress in _DECOMPRESSORS.items():
        if re.match(magic, head):
            with decompress(io.BufferedReader(ChunkFile(chunks))) as inner:
                yield from _unpack(inner, name, layer + 1, tracker)
            return
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with _seekable(stream if layer == 0 else None, chunks) as archive, _damage_of(name):
            yield from _zip_members(archive, name, layer + 1, tracker)
    elif head.startswith(b"ustar", 257):
        with _damage_of(name):
            yield from _tar_members(chunks, name, layer + 1, tracker)
    else:
        yield UnpackedFile(name, chunks)


def _chunks(stream: Any, name: str, layer: int, tracker: ReadTracker) -> Chunks:
    """Read `stream` within the budget. What came before a fault is given before it is raised."""
    wanted, pieces, size = HEAD_BYTES, [], 0
    try:
        with _damage_of(name):
            while piece := stream.read1(min(wanted - size, _PIECE_BYTES if layer else wanted)):
                tracker.bytes_read[layer] += len(piece)
                tracker.check_size(name, layer)
                tracker.check_time(name)
                pieces.append(piece)
                size += len(piece)
                if size >= wanted:
                    yield b"".join(pieces)
                    wanted, pieces, size = CHUNK_BYTES, [], 0
    except ReadError:
        if pieces:
            yield b"".join(pieces)
        raise
    yield b"".join(pieces)


@contextmanager
def _damage_of(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, tarfile.ReadError) as error:
        raise ReadError(Reason.TRUNCATED, name, "the file is cut short") from error
    except _DAMAGE as error:
        raise ReadError(Reason.MALFORMED, name, f"cannot be unpacked: {error}") from error


@contextmanager
def _seekable(stored: IO[bytes] | None, chunks: Chunks) -> Iterator[IO[bytes]]:
    """A zip archive's directory is at its end, so one that arrives as a stream is copied first."""
    if stored and stored.seekable():
        yield stored
        return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        yield copy


def _zip_members(
    stream: IO[bytes], name: str, layer: int, tracker: ReadTracker
) -> Iterator[UnpackedFile]:
    if not zipfile.is_zipfile(stream):
        raise EOFError
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            tracker.check_time(name)
            if entry.is_dir() or _is_litter(entry.filename):
                continue
            path = f"{name}/{entry.filename}"
            with tracker.skipping_faults(), _damage_of(path):
                try:
                    inner = archive.open(entry)
                except RuntimeError as error:
                    cause = "encrypted, or packed by a method that cannot be read"
                    raise ReadError(Reason.MALFORMED, path, cause) from error
                with inner:
                    yield from _unpack(inner, path, layer, tracker)


def _tar_members(
    chunks: Chunks, name: str, layer: int, tracker: ReadTracker
) -> Iterator[UnpackedFile]:
    stream = ChunkFile(chunks)
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
        for entry in archive:
            if (
                entry.isfile()
                and not _is_litter(entry.name)
                and (inner := archive.extractfile(entry))
            ):
                with tracker.skipping_faults(), inner:
                    yield from _unpack(inner, f"{name}/{entry.name}", layer, tracker)
    # The checksum of the compression around the archive comes last.
    for _ in chunks:
        pass


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise EOFError from error


def _is_litter(path: str) -> bool:
    """macOS adds a `._` file beside each that it packs."""
    return path.rpartition("/")[2].startswith("._")
