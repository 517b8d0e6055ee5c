"""Whose resources an IRI or a namespace names."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from lodkin.namespaces import LOCAL_BASE
from lodkin.values.dataset import Dataset

T = TypeVar("T")

_START = re.compile(r"^[a-z][a-z0-9+.-]*://(?:www\.)?([^/#?]*)", re.IGNORECASE)


class UriSpaces(Generic[T]):
    """Finds the owner of the longest URI space that an IRI lies in, ignoring scheme and `www.`.

    Of two owners of one space, the first keeps it.

    >>> spaces = UriSpaces([("http://example.org/", "all"), ("https://example.org/art/", "art")])
    >>> spaces.owner("http://www.example.org/art/7"), spaces.owner("http://example.org/article")
    ('art', 'all')
    >>> spaces.owner("http://example.org.uk/") is None
    True
    """

    def __init__(self, spaces: Iterable[tuple[str, T]]) -> None:
        self._owners: dict[str, T] = {}
        for space, owner in spaces:
            self._owners.setdefault(normalised(space), owner)
        self._lengths = sorted({len(space) for space in self._owners if space}, reverse=True)

    def owner(self, iri: str) -> T | None:
        iri = normalised(iri)
        spaces = (iri[:length] for length in self._lengths)
        return next((self._owners[space] for space in spaces if space in self._owners), None)


def normalised(iri: str) -> str:
    """Without scheme and `www.`, and with a slash after the host, which is in lower case.

    >>> normalised("HTTPS://www.Example.org"), normalised("urn:isbn:")
    ('example.org/', 'urn:isbn:')
    """
    if start := _START.match(iri):
        return f"{start[1].lower()}/{iri[start.end() :].removeprefix('/')}"
    return iri


def spaces_of(dataset: Dataset) -> tuple[str, ...]:
    """The spaces that a dataset's resources lie in, observed or declared.

    A linkset has none: its subjects are another dataset's.
    """
    if dataset.profile.is_linkset:
        return ()
    spaces = dict.fromkeys(dataset.profile.uri_spaces + dataset.description.declared.uri_spaces)
    return tuple(space for space in spaces if not space.startswith(LOCAL_BASE))
