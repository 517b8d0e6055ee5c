"""JSON-LD lines: a file with one JSON-LD document on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pyoxigraph as ox

from lodkin.read.unpack import Chunks, after_last_line, recut

_NAME = re.compile(r"\.(?:ndjson|jsonl|ndjsonld|jsonldl)(?:\.\w+)?(?:\?.*)?$", re.IGNORECASE)


def is_json_lines(head: bytes, name: str) -> bool:
    r"""Whether a text's first line is a whole JSON value, and more follow.

    >>> is_json_lines(b'{"a": 1}\n{"a": 2}', "x"), is_json_lines(b'{"a":\n{"a": 2}}', "x.jsonl")
    (True, False)
    """
    first, *rest = re.split(rb"[\r\n]", head.lstrip(), maxsplit=1)
    if not rest:  # The line may be longer than the head.
        return bool(_NAME.search(name))
    try:
        json.loads(first)
    except (ValueError, RecursionError):
        return False
    return rest[0].lstrip().startswith((b"{", b"["))


def numbered_lines(chunks: Chunks, name: str, max_bytes: int) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, counted from one."""
    texts = recut(chunks, after_last_line, name, max_bytes)
    lines = (line for text in texts for line in text.splitlines())
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def with_own_blank_nodes(quads: Iterable[ox.Quad], line: int) -> Iterator[ox.Quad]:
    """A line's quads under new labels, as `_:b0` on two lines is two nodes."""
    labels: dict[ox.BlankNode, ox.BlankNode] = {}

    def own(term: Any) -> Any:
        if not isinstance(term, ox.BlankNode):
            return term
        return labels.setdefault(term, ox.BlankNode(f"line{line}-{len(labels)}"))

    return (ox.Quad(own(s), p, own(o), own(graph)) for s, p, o, graph in quads)
