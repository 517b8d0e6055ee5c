"""The arrays and keys in a `Summary`, which tells what IRIs a dump knows and what it can answer.

Records hold the keys that are defined here, so none of these functions may ever change.
"""

import re

import numpy as np

from lodkin.namespaces import XSD
from lodkin.values.keys import Keys

#: Nodes that have the same classes and properties. Of literals, the key is that of the datatype.
GROUP = np.dtype([("key", "<u8"), ("size", "<u8"), ("kind", "u1")])
#: The triples of one property between two groups. A class is a loop with the key `class_keys`.
EDGE = np.dtype([("term", "<u8"), ("source", "<u4"), ("target", "<u4"), ("triples", "<u8")])
#: The first group stands for any resource. Edges past `max_summary_edges` end there.
ANY = 0

#: What a key is mixed with, to say something about its term in a filter.
DESCRIBED, MENTIONED, HOST, _CLASS = (np.uint64(role) for role in (1, 2, 3, 4))
#: The host of a dump whose namespaces were too many to keep.
ANY_HOST = ""

#: A store may spell these otherwise than the dump does, and give them another of these types.
NUMBER_TYPES = frozenset(
    XSD + name
    for name in (
        *("decimal", "integer", "long", "int", "short", "byte"),
        *("unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte"),
        *("positiveInteger", "negativeInteger", "nonPositiveInteger", "nonNegativeInteger"),
    )
)

_HOST = re.compile(r"[^:]*:(?://[^/]*)?|")
_MULTIPLIER = 0xC6A4A7935BD1E995


def mix(keys: Keys, others: Keys | np.uint64) -> Keys:
    """Hash pairs of keys into one; their order matters."""
    mixed = keys * np.uint64(_MULTIPLIER)
    mixed ^= mixed >> np.uint64(32)
    mixed = (mixed + others) * np.uint64(_MULTIPLIER)
    mixed ^= mixed >> np.uint64(32)
    return mixed * np.uint64(_MULTIPLIER)


def class_keys(keys: Keys) -> Keys:
    """What stands for being a member of each class, which may be a property as well."""
    return mix(keys, _CLASS)


def probe(keys: Keys, number: Keys | np.uint64, size: Keys | np.uint64) -> Keys:
    """The `number`th bit that each key sets in a filter of `size` bits, at most 2³²."""
    salted = keys + number * np.uint64(0x9E3779B97F4A7C1)
    hashed = (salted ^ salted >> np.uint64(32)) * np.uint64(_MULTIPLIER)
    bits: Keys = (hashed >> np.uint64(32)) * size >> np.uint64(32)
    return bits


def host_of(iri: str) -> str:
    """The scheme and the authority of an IRI, or of its namespace.

    >>> host_of("https://example.org/a/b"), host_of("urn:isbn:1")
    ('https://example.org', 'urn:')
    """
    return _HOST.match(iri)[0]  # type: ignore[index]


def datatype_family(datatype: str) -> str:
    """One name for the datatypes that a store may take for the same."""
    if datatype in NUMBER_TYPES:
        return XSD + "decimal"
    return XSD + "dateTime" if datatype == XSD + "dateTimeStamp" else datatype
