"""What a catalogue's words and a URL's ending suggest that a download is.

This only chooses what to fetch. What a file is, its content decides.
"""

import re
from enum import Enum, auto
from pathlib import PurePosixPath
from urllib.parse import unquote

_PACKED = r"(?:\.(?:gz|gzip|bz2|xz|zst|zstd|zip|tar|tgz|tbz2|txz))*"
_SYNTAXES = "nt|nq|ttl|trig|n3|rdf|jsonld|ntriples|nquads|turtle"
_RDF_ENDING = re.compile(rf"\.(?:{_SYNTAXES}|owl){_PACKED}$", re.IGNORECASE)
_SYNTAX_ENDING = re.compile(rf"\.(?:{_SYNTAXES}|rdf\.xml){_PACKED}$", re.IGNORECASE)
_ANY_ENDING = re.compile(rf"(?:\.(?:{_SYNTAXES}|owl|rdfs|xml|json|txt))?{_PACKED}$", re.IGNORECASE)
_RDF_WORDS = re.compile(
    r"rdf(?!a)|turtle|n-?_?(?:triples|quads)|json[-_ ]?ld|ld\+json|\b(?:ttl|nt|nq|n3|trig|owl)\b",
    re.IGNORECASE,
)
_OTHER_WORDS = re.compile(
    r"\b(?:[ct]sv|pdf|html?|xlsx?|ods|docx?|(?:geo)?json|shp|km[lz]|gml|w[fm]s|png|jpe?g|tiff?|hdt)\b"
    r"|excel|spreadsheet|image/",
    re.IGNORECASE,
)


class Guess(Enum):
    ENDPOINT = auto()
    RDF = auto()
    UNKNOWN = auto()
    OTHER = auto()


def guess(url: str, declared_format: str) -> Guess:
    """
    >>> guess("http://a.example/x.ttl.gz?token=1", "").name, guess("http://a.example/x", "CSV").name
    ('RDF', 'OTHER')
    """
    name = file_name(url)
    if "sparql" in declared_format.lower() or (name.lower() == "sparql" and "?" not in url):
        return Guess.ENDPOINT
    if _RDF_ENDING.search(name) or _RDF_WORDS.search(declared_format):
        return Guess.RDF
    if _OTHER_WORDS.search(f"{declared_format} {PurePosixPath(name).suffix}"):
        return Guess.OTHER
    return Guess.UNKNOWN


def file_name(location: str) -> str:
    if "://" in location:
        location = unquote(re.split("[?#]", location)[0].partition("://")[2].rpartition("@")[2])
    return PurePosixPath(location).name


def file_title(location: str) -> str:
    """The title of a dump that has no description.

    >>> file_title("/data/drugs.v2.nt.gz"), file_title("http://a.example/my%20data.zip?token=1")
    ('drugs.v2', 'my data')
    """
    name = file_name(location)
    return _ANY_ENDING.sub("", name, count=1) or name


def mirror_key(location: str) -> str:
    """What the same file has in common in each of its syntaxes.

    >>> mirror_key("http://a.example/x.nt.gz") == mirror_key("http://a.example/x.rdf")
    True
    """
    return _SYNTAX_ENDING.sub("", location)
