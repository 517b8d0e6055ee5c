"""The namespaces in which a dump's resources lie, numbered as they come."""

import numba
import numpy as np

from lodkin.read.batch import Batch, Rows
from lodkin.read.keys import Text, byte_at, inlined, murmur
from lodkin.read.numbering import Numbering, Numbers
from lodkin.read.scanner import Positions
from lodkin.values.keys import Keys

#: The number of no namespace: that of blank nodes, literals, and IRIs past `max_namespaces`.
NONE = 0

_DEEPEST = 5


class Namespaces:
    def __init__(self, limit: int) -> None:
        self.names = [""]
        #: Whether there were more than the limit.
        self.overflowed = False
        self._limit = limit
        self._numbering = Numbering()

    def number(self, batch: Batch, place: int, rows: Rows) -> Numbers:
        """The namespaces of some IRIs."""
        keys, starts, ends = _cut(batch.array, batch.spans, place, rows)
        grow = len(self._numbering) < self._limit
        numbers, firsts = self._numbering.number(keys, grow=grow)
        spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
        self.names += [batch.text[start:end].decode() for start, end in spans]
        self.overflowed |= not grow and bool((numbers < 0).any())
        return numbers + 1


@numba.njit(cache=True, nogil=True)
def _cut(text: Text, spans: Positions, place: int, rows: Rows) -> tuple[Keys, Rows, Rows]:
    keys = np.empty(len(rows), np.uint64)
    starts, ends = np.empty(len(rows), np.intp), np.empty(len(rows), np.intp)
    for index in range(len(rows)):
        starts[index] = start = spans[rows[index], place, 0] + 1
        ends[index] = end = _namespace_end(text, start, spans[rows[index], place, 1] - 1)
        keys[index] = murmur(text, start, end, 0)
    return keys, starts, ends


@inlined
def _namespace_end(text: Text, start: int, end: int) -> int:
    """After the last `/`, `#` or `:` that comes before the IRI's own name.

    A segment that is a long number or has many digits is taken for that name, as in
    `/object/1234/title`, unless it is the year that starts a path. A query and a closing slash
    belong to the name.
    """
    position = start
    while position < end and byte_at(text, position) != ord(":"):
        position += 1
    position = min(position + 1, end)
    if byte_at(text, position) == ord("/") and byte_at(text, position + 1) == ord("/"):
        position += 2
        while position < end and byte_at(text, position) != ord("/"):
            position += 1
        position = min(position + 1, end)
    cut, depth, digits = position, 0, 0
    while position < end - 1 and depth < _DEEPEST:
        byte = byte_at(text, position)
        position += 1
        digits += ord("0") <= byte <= ord("9")
        if byte == ord("/") or byte == ord("#") or byte == ord(":") or byte == ord("?"):
            is_number = digits >= 3 and digits == position - cut - 1
            is_year = depth == 0 and digits == 4
            if byte == ord("?") or digits >= 5 or (is_number and not is_year):
                break
            cut, depth, digits = position, depth + 1, 0
    return cut
