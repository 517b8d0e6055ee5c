"""IRIs as identifiers: the authorities that publishers link to, and the IRIs that none should."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import unquote

from lodkin.ranking.pairs.kinds import ThingKind

#: The name of each authority by its URI space.
_AUTHORITIES = {
    "http://vocab.getty.edu/ulan/": "ULAN",
    "http://vocab.getty.edu/tgn/": "TGN",
    "http://vocab.getty.edu/aat/": "AAT",
    "http://www.wikidata.org/entity/": "Wikidata",
    "https://sws.geonames.org/": "GeoNames",
    "http://dbpedia.org/resource/": "DBpedia",
    "http://viaf.org/viaf/": "VIAF",
    "https://d-nb.info/gnd/": "GND",
    "http://id.loc.gov/": "the Library of Congress",
    "https://isni.org/isni/": "ISNI",
    "https://orcid.org/": "ORCID",
    "https://ror.org/": "ROR",
    "https://musicbrainz.org/": "MusicBrainz",
    "https://pleiades.stoa.org/places/": "Pleiades",
}
_KINDS = {"ULAN": ThingKind.AGENT, "ORCID": ThingKind.PERSON, "ROR": ThingKind.ORGANISATION}
_KINDS |= dict.fromkeys(("TGN", "GeoNames", "Pleiades"), ThingKind.PLACE)

_HOST = re.compile(r"[^:/]+://(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)")
_LOCAL_NAME = re.compile(r"(^|\.)(localhost|local|invalid|internal|localdomain)\.?$|^$")


def identifier(iri: str) -> str:
    """The form in which two datasets' links to one resource are equal.

    >>> identifier("https://www.example.org/Caf%C3%A9/")
    'example.org/Café'
    """
    return unquote(iri.split("://", 1)[-1]).removeprefix("www.").removesuffix("/")


_STARTS = tuple(identifier(space) + "/" for space in _AUTHORITIES)


def authority_of(iri: str) -> tuple[str, str] | None:
    """The URI space and the name of the authority that an IRI belongs to.

    >>> authority_of("https://wikidata.org/entity/Q42")
    ('http://www.wikidata.org/entity/', 'Wikidata')
    """
    return authority_by_key(identifier(iri))


def authority_by_key(key: str) -> tuple[str, str] | None:
    """`authority_of` for an `identifier`."""
    if not key.startswith(_STARTS):
        return None
    return next(
        each
        for start, each in zip(_STARTS, _AUTHORITIES.items(), strict=True)
        if key.startswith(start)
    )


def kind_by_authority(iri: str) -> ThingKind | None:
    """The kind of thing that an IRI names, if its authority lists only one."""
    authority = authority_of(iri)
    return _KINDS.get(authority[1]) if authority else None


def is_local(iri: str) -> bool:
    """Whether an IRI names something only on one machine or network.

    >>> [is_local(iri) for iri in ("http://localhost:2020/a", "http://10.1.1.1/a", "file:///a")]
    [True, True, True]
    >>> is_local("http://example.org/localhost"), is_local("urn:isbn:0451450523")
    (False, False)
    """
    host = _HOST.match(iri)
    return _is_local_host(host[1].lower()) if host else iri.startswith("file:")


@lru_cache(maxsize=1024)
def _is_local_host(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return _LOCAL_NAME.search(host) is not None
