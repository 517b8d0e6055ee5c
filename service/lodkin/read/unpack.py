"""Compression and archives, told apart by content and opened as streams."""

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
from typing import IO, Any

from isal import igzip, isal_zlib

from lodkin.errors import Reason
from lodkin.read.files import Account, DumpFile, ReadError
from lodkin.read.streams import ChunkFile, Chunks, peek
from lodkin.zstd import zstd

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


@dataclass(frozen=True)
class Member:
    """An unpacked file. Its chunks must be read before the next member is asked for."""

    name: str
    chunks: Chunks


def members(file: DumpFile, account: Account) -> Generator[Member]:
    """All that is in `file`. A member that cannot be opened is noted, and the rest go on."""
    try:
        stream = file.path.open("rb")
    except OSError as error:
        reason = Reason.ACCESS_DENIED if isinstance(error, PermissionError) else Reason.NOT_FOUND
        raise ReadError(reason, file.name, error.strerror or str(error)) from error
    with stream:
        yield from _unpack(stream, file.name, 0, account)


def _unpack(stream: IO[bytes], name: str, layer: int, account: Account) -> Iterator[Member]:
    if layer > (limit := account.settings.max_archive_depth):
        raise ReadError(Reason.TOO_LARGE, name, f"packed deeper than max_archive_depth ({limit})")
    head, chunks = peek(_chunks(stream, name, layer, account))
    for magic, decompress in _DECOMPRESSORS.items():
        if re.match(magic, head):
            with decompress(io.BufferedReader(ChunkFile(chunks))) as inner:
                yield from _unpack(inner, name, layer + 1, account)
            return
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with _seekable(stream if layer == 0 else None, chunks) as archive, _damage_of(name):
            yield from _zip_members(archive, name, layer + 1, account)
    elif head.startswith(b"ustar", 257):
        with _damage_of(name):
            yield from _tar_members(chunks, name, layer + 1, account)
    else:
        yield Member(name, chunks)


def _chunks(stream: Any, name: str, layer: int, account: Account) -> Chunks:
    """Read `stream` within the budget. What came before a fault is given before it is raised."""
    wanted, pieces, size = HEAD_BYTES, [], 0
    try:
        with _damage_of(name):
            while piece := stream.read1(min(wanted - size, _PIECE_BYTES if layer else wanted)):
                account.bytes_read[layer] += len(piece)
                account.check_size(name, layer)
                account.check_time(name)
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


def _zip_members(stream: IO[bytes], name: str, layer: int, account: Account) -> Iterator[Member]:
    if not zipfile.is_zipfile(stream):
        raise EOFError
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            account.check_time(name)
            if entry.is_dir() or _is_litter(entry.filename):
                continue
            path = f"{name}/{entry.filename}"
            with account.going_on(), _damage_of(path):
                try:
                    inner = archive.open(entry)
                except RuntimeError as error:
                    cause = "encrypted, or packed by a method that cannot be read"
                    raise ReadError(Reason.MALFORMED, path, cause) from error
                with inner:
                    yield from _unpack(inner, path, layer, account)


def _tar_members(chunks: Chunks, name: str, layer: int, account: Account) -> Iterator[Member]:
    stream = ChunkFile(chunks)
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
        for entry in archive:
            if (
                entry.isfile()
                and not _is_litter(entry.name)
                and (inner := archive.extractfile(entry))
            ):
                with account.going_on(), inner:
                    yield from _unpack(inner, f"{name}/{entry.name}", layer, account)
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
