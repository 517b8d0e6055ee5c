"""The 64-bit keys that stand for terms.

Sketches store keys, so the function may never change, and no library's own hash will do. A key
is MurmurHash64A of the term in canonical N-Triples, with the term's kind in the lowest two bits.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodkin.kernels import inlined, kernel, load
from lodkin.values.keys import KIND_MASK, Keys, Kind

Text = NDArray[np.uint8]

#: Kernels read eight bytes at a time, so this follows every text.
PADDING = b"\n" * 8

#: In a kernel, `int` leaves an integer's type as it is, and mixed signs give floats.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]

_U = np.uint64
_MULTIPLIER = _U(0xC6A4A7935BD1E995)
_SHIFT = _U(47)
_HASH_BITS = ~_U(KIND_MASK)


def term_key(term: str) -> int:
    """The key of an IRI or a literal, spelt as `str` spells a pyoxigraph term.

    It is always interpreted, so that the few terms of each query never make a server load Numba.

    >>> hex(term_key("<http://example.org/a>")), Kind(term_key('"a"@en') & KIND_MASK).name
    ('0xa642d20b9e4a15ac', 'LITERAL')
    """
    text = _padded(term)
    with np.errstate(over="ignore"):
        return int(key_of(text, 0, len(text) - len(PADDING), 0))


def number_key(literal: str) -> int:
    """The key of a literal that is a decimal number, whichever way it is spelt.

    >>> len({number_key(f'"{text}"') for text in ("10", "+010", "10.00", "1", "-10", "0", "-0.0")})
    4
    """
    with np.errstate(over="ignore"):
        return int(key_of_number(_padded(literal), 0))


def _padded(term: str) -> Text:
    return np.frombuffer(term.encode(errors="replace") + PADDING, np.uint8)


def term_keys(terms: Iterable[str]) -> Keys:
    """The `term_key` of each of many terms."""
    spelt = [term.encode() for term in terms]
    ends = np.cumsum([0, *map(len, spelt)])
    return _term_keys(np.frombuffer(b"".join([*spelt, PADDING]), np.uint8), ends)


def iri_keys(iris: Iterable[str]) -> Keys:
    """The keys of IRIs, which are given without angle brackets."""
    return term_keys(f"<{iri}>" for iri in iris)


@kernel(lambda text, _: len(text))
def _term_keys(text: Text, ends: NDArray[np.int64]) -> Keys:
    keys = np.empty(len(ends) - 1, np.uint64)
    for term in range(len(keys)):
        keys[term] = key_of(text, ends[term], ends[term + 1], 0)
    return keys


@inlined
def key_of(text: Text, start: int, end: int, salt: int) -> np.uint64:
    """The key of the term `text[start:end]`. `salt` tells apart the blank nodes of documents."""
    first = byte_at(text, start)
    if first == ord('"'):
        kind, salt = Kind.LITERAL, 0
    elif first == ord("<") and byte_at(text, start + 1) != ord("<"):
        kind, salt = Kind.IRI, 0
    else:
        kind = Kind.BLANK
    return murmur(text, start, end, salt) & _HASH_BITS | _U(kind.value)


@inlined
def key_of_number(text: Text, quote: int) -> np.uint64:
    """The key of the number in the literal that opens at `quote`, less any zeros that pad it."""
    start = end = quote + 1
    has_point = False
    while byte_at(text, end) != ord('"'):
        has_point |= byte_at(text, end) == ord(".")
        end += 1
    while byte_at(text, start) in (ord("+"), ord("-"), ord("0")):
        start += 1
    if has_point:
        while byte_at(text, end - 1) == ord("0"):
            end -= 1
        end -= byte_at(text, end - 1) == ord(".")
    return murmur(text, start, end, int(byte_at(text, quote + 1) == ord("-") and start < end))


@inlined
def murmur(text: Text, start: int, end: int, seed: int) -> np.uint64:
    """MurmurHash64A (Austin Appleby) of `text[start:end]`."""
    state = _U(seed) ^ (_U(end - start) * _MULTIPLIER)
    while start + 8 <= end:
        state = _absorb(state, word_at(text, start))
        start += 8
    if start < end:
        tail = word_at(text, start) & ((_U(1) << _U(8 * (end - start))) - _U(1))
        state = (state ^ tail) * _MULTIPLIER
    return _finish(state)


@kernel(lambda keys: 4 * len(keys))
def triple_keys(keys: Keys) -> Keys:
    """Hash the three keys of each triple into one."""
    combined = np.empty(len(keys), np.uint64)
    for row in range(len(keys)):
        combined[row] = pair_key(pair_key(keys[row, 0], keys[row, 1]), keys[row, 2])
    return combined


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """Hash two keys into one; their order matters."""
    return _finish(_absorb(_absorb(_MULTIPLIER, first), second))


@inlined
def _absorb(state: np.uint64, word: np.uint64) -> np.uint64:
    word *= _MULTIPLIER
    return (state ^ (word ^ word >> _SHIFT) * _MULTIPLIER) * _MULTIPLIER


@inlined
def _finish(state: np.uint64) -> np.uint64:
    state = (state ^ state >> _SHIFT) * _MULTIPLIER
    return state ^ state >> _SHIFT


@load(np.ndarray.item)
def byte_at(text: Text, position: int) -> int:
    """`text[position]` as a signed integer, with no check of bounds."""
    # An unsigned index spares the check for one that counts from the end.
    return signed(text[_U(position)])


@load(lambda text, position: np.frombuffer(text, "<u8", 1, position)[0])
def word_at(text: Text, position: int) -> np.uint64:
    """Eight bytes as a little-endian number; this compiles to one load."""
    word = _U(0)
    for offset in range(8):
        word |= _U(text[_U(position + offset)]) << _U(8 * offset)
    return word
