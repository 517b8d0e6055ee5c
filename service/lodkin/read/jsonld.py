"""JSON-LD, for which neither of pyoxigraph's modes will do alone.

The strict one silently drops a triple with an untidy IRI or language tag. The lenient one keeps
it, but also makes properties of the keys that the context does not map.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import pyoxigraph as ox

_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S*")


def parse_json_ld(reopen: Callable[[], Any], base_iri: str) -> Iterator[ox.Quad]:
    """Leniently if every key is mapped, and else strictly. `reopen` gives the text as a file."""
    parse = partial(ox.parse, format=ox.RdfFormat.JSON_LD, base_iri=base_iri)
    quads: list[ox.Quad] = []
    # The strict parser meets an error too, and gives the quads before it.
    with suppress(SyntaxError, MemoryError):
        for quad in parse(reopen(), lenient=True):
            if not _ABSOLUTE.fullmatch(quad.predicate.value):
                break
            quads.append(_with_lower_case_tag(quad))
        else:
            return iter(quads)
    return parse(reopen())


def _with_lower_case_tag(quad: ox.Quad) -> ox.Quad:
    """As every other parser gives it."""
    value = quad.object
    if isinstance(value, ox.Literal) and value.language and not value.language.islower():
        with suppress(ValueError):
            value = ox.Literal(value.value, language=value.language, direction=value.direction)
            return ox.Quad(quad.subject, quad.predicate, value, quad.graph_name)
    return quad
