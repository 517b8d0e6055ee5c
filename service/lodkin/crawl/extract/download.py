"""Brings a dump's files to hand, unless none has changed."""

import hashlib
import uuid
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from lodkin.crawl.catalogues.formats import is_packed, mirror_key
from lodkin.crawl.locations import name_of
from lodkin.crawl.net.client import Client
from lodkin.crawl.net.downloads import Download
from lodkin.crawl.net.policy import Policy
from lodkin.crawl.net.urls import base_iri_of, is_url
from lodkin.errors import Reason, SourceError
from lodkin.read.documents import sniff, sniff_start
from lodkin.read.files import DumpFile, ReadError, UnsupportedFormatError
from lodkin.read.syntax import HTML_PAGE
from lodkin.settings.read import ReadSettings
from lodkin.values.profile import Problem
from lodkin.values.visit import Validator, digests

#: The failures that show a listed mirror to be gone, and so to hold nothing that was not seen.
_GONE = (Reason.NOT_FOUND, Reason.NOT_RDF)
#: Stands for whatever is at a location that holds no RDF, as a change to that is no news.
_UNREAD = Validator(digest="", holds_rdf=False)
_MISSING = Validator(digest="missing", holds_rdf=False)


@dataclass
class Fetched:
    """The files of one dump or document."""

    files: list[DumpFile] = field(default_factory=list)
    #: How each of those that are not local came.
    downloads: dict[DumpFile, Download] = field(default_factory=dict)
    validators: dict[str, Validator] = field(default_factory=dict)
    #: The parts that could not be had.
    missing: list[Problem] = field(default_factory=list)
    changed: bool = True
    #: Whether a `Link` header names a further page.
    has_next: bool = False
    #: For the URLs that the last download names.
    policy: Policy | None = None


def fetch(
    locations: Sequence[str],
    known: Mapping[str, Validator],
    client: Client,
    folder: Callable[[], Path],
    *,
    unsure: Collection[str] = (),
    as_data: bool = False,
) -> Fetched:
    """Get each part and its namesakes in other syntaxes; downloads go to `folder()`.

    Those in `unsure` are left out if they prove to be something else than RDF, which may leave no
    file. Unless `as_data`, a file may also be a catalogue in plain JSON or a web page.
    `SourceError` if no part could be had.
    """
    if any(validator.is_paged for validator in known.values()):
        known = {}  # The first page says nothing of the others.
    parts = _parts(locations)
    mirrored = {location for mirrors in parts if len(mirrors) > 1 for location in mirrors}
    fetcher = _Fetcher(client, folder, unsure, mirrored, as_data)
    fetched, failures = fetcher.fetched, fetcher.failures
    # One file of every part comes first, as the budget may not reach further.
    chosen = [
        next((one for one in part if fetcher.got(one, known.get(one))), None) for part in parts
    ]
    lost = [part[-1] for part, first in zip(parts, chosen, strict=True) if first is None]
    for part, first in zip(parts, chosen, strict=True):
        if first and fetched.validators[first].size <= client.settings.max_mirror_bytes:
            for location in part[part.index(first) + 1 :]:
                fetcher.got(location, known.get(location))
            lost += [one for one in part if one in failures and failures[one].reason not in _GONE]
    read = [location for location, one in fetched.validators.items() if one.holds_rdf]
    lost = [location for location in lost if location in failures]
    if lost and not read:
        raise failures[lost[0]]
    fetched.missing = [problem_of(name_of(location), failures[location]) for location in lost]
    fetched.validators |= dict.fromkeys(lost, _MISSING)
    fetched.changed = fetched.has_next or digests(fetched.validators) != digests(known)
    for location in read if fetched.changed else ():
        if (
            location not in fetcher.files
            and not fetcher.got(location, None)
            and location in failures
        ):
            raise failures[location]
    fetched.files = [fetcher.files[one] for part in parts for one in part if one in fetcher.files]
    return fetched


class _Fetcher:
    """Gets one location at a time, and notes what came of it."""

    def __init__(
        self,
        client: Client,
        folder: Callable[[], Path],
        unsure: Collection[str],
        mirrored: Collection[str],
        as_data: bool,
    ) -> None:
        self._client = client
        self._folder = folder
        self._unsure = unsure
        self._mirrored = mirrored
        self._as_data = as_data
        self.fetched = Fetched()
        #: By location. One that the server says is unchanged has none.
        self.files: dict[str, DumpFile] = {}
        self.failures: dict[str, SourceError] = {}

    def got(self, location: str, known: Validator | None) -> bool:
        """Whether `location` gave what may be a part of the dump."""
        validator = _UNREAD
        try:
            file, validator = self._file(location, known)
            # A site may answer for a lost file with a page, and a mirror still has the file.
            if file and (location in self._unsure or location in self._mirrored):
                sniff(file, ReadSettings())
        except SourceError as failure:
            if location not in self._unsure or not _is_something_else(location, failure):
                self.failures[location] = failure
                return False
            file, validator = None, replace(validator, digest="", holds_rdf=False)
        self.fetched.validators[location] = validator
        if file and validator.holds_rdf:
            self.files[location] = file
        return validator.holds_rdf

    def _file(self, location: str, known: Validator | None) -> tuple[DumpFile | None, Validator]:
        name, fetched = name_of(location), self.fetched
        if not is_url(location):
            return DumpFile(Path(location), name), _stamp(Path(location), known)

        def screen(start: Path) -> None:
            sniff_start(DumpFile(start, name), ReadSettings(), descriptions=not self._as_data)

        path = self._folder() / uuid.uuid4().hex
        got = self._client.download(location, path, known, screen=screen)
        fetched.policy = got.policy
        fetched.has_next |= bool(got.next_url)
        if got.is_unchanged:
            return None, got.validator
        file = dump_file(path, location, got)
        fetched.downloads[file] = got
        return file, got.validator


def dump_file(path: Path, url: str, got: Download) -> DumpFile:
    """The file that was downloaded from `url`."""
    return DumpFile(path, name_of(url), base_iri_of(got.url))


def problem_of(name: str, error: SourceError) -> Problem:
    """The loss of a whole part or page."""
    return Problem(name, error.message.removeprefix(f"{name}: "), error.reason, stops=True)


def _is_something_else(location: str, failure: SourceError) -> bool:
    """Whether a download was seen to hold no RDF. A web page for an archive is an error."""
    is_seen = isinstance(failure, ReadError) and not isinstance(failure, UnsupportedFormatError)
    is_error_page = failure.message.endswith(HTML_PAGE) and is_packed(location)
    return is_seen and failure.reason is Reason.NOT_RDF and not is_error_page


def _parts(locations: Sequence[str]) -> list[list[str]]:
    """Each part's mirrors, the one that is quickest to read first."""
    parts: dict[str, list[str]] = {}
    for location in sorted(locations, key=lambda name: (".nt" not in name, ".ttl" not in name)):
        # Local files cost no download, so none of them is spared.
        part = mirror_key(location) if is_url(location) else location
        parts.setdefault(part, []).append(location)
    return [mirrors for _, mirrors in sorted(parts.items())]


def _stamp(path: Path, known: Validator | None) -> Validator:
    name = name_of(str(path))
    try:
        status = path.stat()
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if known and known.stamp == stamp:
            return known
        if not path.is_file():
            raise SourceError(Reason.NOT_RDF, f"{name}: not a regular file")
        with path.open("rb") as file:
            return Validator(digest=hashlib.file_digest(file, "sha256").hexdigest(), stamp=stamp)
    except OSError as error:
        reason = Reason.ACCESS_DENIED if isinstance(error, PermissionError) else Reason.NOT_FOUND
        raise SourceError(reason, f"{name}: {error.strerror}") from error
