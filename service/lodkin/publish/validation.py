"""Checking published triples against the shapes.

Shifty tells whether they conform, a dozen times faster than pySHACL does. Its messages are in an
algebra of its own, so pySHACL words what is wrong.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import shifty

from lodkin.bundled import SHAPES, VOCAB
from lodkin.namespaces import prefixed
from lodkin.values.base import Value


class Violation(Value, frozen=True, order=True):
    node: str
    #: Empty if the fault is the node's own.
    property: str
    message: str


def violations(turtle: bytes) -> list[Violation]:
    """Check whole descriptions: a resource together with all its fragments."""
    return [] if conforms(turtle) else list(explained(turtle))


def conforms(turtle: bytes) -> bool:
    data = turtle + _turtle_in(VOCAB)
    result = _validator().validate_algebra(
        data, graph_mode="data", infer=False, on_unsupported="error"
    )
    return result.conforms


def explained(turtle: bytes) -> Iterator[Violation]:
    import pyshacl
    from rdflib import SH, Graph

    data = Graph().parse(data=turtle + _turtle_in(VOCAB), format="turtle")
    shapes = Graph().parse(data=_turtle_in(SHAPES), format="turtle")
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    for result in report.objects(None, SH.result):
        node, path, message = (
            str(report.value(result, part))
            for part in (SH.focusNode, SH.resultPath, SH.resultMessage)
        )
        yield Violation(node, prefixed(path) or "", message)


@cache
def _validator() -> shifty.PreparedValidator:
    return shifty.PreparedValidator(_turtle_in(SHAPES))


@cache
def _turtle_in(folder: Path) -> bytes:
    return b"\n".join(file.read_bytes() for file in sorted(folder.glob("*.ttl")))
