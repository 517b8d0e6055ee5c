"""Strings that are stored among arrays and decoded one at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

import numpy as np


class Blobs:
    """Runs of bytes, end to end. Opening a million costs no more than opening one."""

    def __init__(self, offsets: np.ndarray, content: np.ndarray) -> None:
        self._offsets, self._content = offsets, content
        # Views give plain Python values, several times faster than arrays do.
        self._starts, self._bytes = offsets.data, content.data

    @classmethod
    def of_bytes(cls, blobs: Iterable[bytes]) -> Self:
        offsets, content = [0], bytearray()
        for blob in blobs:
            content += blob
            offsets.append(len(content))
        return cls(np.array(offsets), np.frombuffer(content, np.uint8))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        return cls(arrays[f"{name}_offsets"], arrays[f"{name}_bytes"])

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_offsets": self._offsets, f"{name}_bytes": self._content}

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def blob(self, number: int) -> memoryview:
        return self._bytes[self._starts[number] : self._starts[number + 1]]


class Strings(Blobs):
    """A list of strings.

    >>> names = Strings.of(["art", "größe", "zoo"])
    >>> names[1], names.find("zoo"), names.find("bee"), names.starting_with("gr")
    ('größe', 2, None, range(1, 2))
    """

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        return cls.of_bytes(map(str.encode, strings))

    def __getitem__(self, number: int) -> str:
        return str(self.blob(number), "utf-8")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def find(self, string: str) -> int | None:
        """Its number, if the strings are sorted."""
        number = bisect_left(self, string)
        return number if number < len(self) and self[number] == string else None

    def starting_with(self, prefix: str) -> range:
        """Their numbers, if the strings are sorted."""
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))
