"""The default ranking: a score is the dot product of two datasets' vectors.

A vector has three parts. Its *meaning* is dense (see `meaning`). Its *particulars* are sparse:
words, terms, namespaces, URI spaces and topics. Its *field* is its meaning, moved towards those
of the datasets that are nearest by the other two parts. Fields bring together datasets that have
like neighbours; meanings and particulars keep a near-copy in first place.

This module is what a query for an indexed dataset needs. `encoding` makes the vectors.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lodkin.ranking.lexicon import Lexicon
from lodkin.ranking.vectors import Vectors
from lodkin.values.strings import Strings

_LEXICONS = ("words", "terms", "namespaces", "spaces")


@dataclass(frozen=True)
class Lexicons:
    """The sparse coordinates: stems, terms, namespaces, URI spaces, and last the topics."""

    words: Lexicon
    terms: Lexicon
    namespaces: Lexicon
    spaces: Lexicon
    #: The commonest word of each stem.
    spellings: Strings

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        words, terms, namespaces, spaces = (
            Lexicon.from_arrays(arrays, f"fused_{name}") for name in _LEXICONS
        )
        return cls(words, terms, namespaces, spaces, Strings.from_arrays(arrays, "fused_spellings"))

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = self.spellings.to_arrays("fused_spellings")
        for name in _LEXICONS:
            arrays |= getattr(self, name).to_arrays(f"fused_{name}")
        return arrays

    @cached_property
    def starts(self) -> np.ndarray:
        """The first coordinate of each of the five blocks."""
        return np.cumsum([0, *(len(getattr(self, name)) for name in _LEXICONS)])


@dataclass(frozen=True)
class Fused:
    lexicons: Lexicons
    #: The dense part is the meaning, then the field.
    vectors: Vectors
    #: Each meaning, moved towards its neighbours'. A field is moved towards these in turn.
    surroundings: np.ndarray
    #: For each dataset, how many near-copies of it there are, itself included.
    copies: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        lexicons, vectors = Lexicons.from_arrays(arrays), Vectors.from_arrays(arrays, "fused")
        return cls(lexicons, vectors, arrays["fused_surroundings"], arrays["fused_copies"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = self.lexicons.to_arrays() | self.vectors.to_arrays("fused")
        return arrays | {"fused_surroundings": self.surroundings, "fused_copies": self.copies}

    @property
    def fields(self) -> np.ndarray:
        return self.vectors.dense[:, self.vectors.dense.shape[1] // 2 :]


def as_scores(products: np.ndarray) -> np.ndarray:
    """Dot products as scores in 0-1, with the four decimals that are published."""
    return products.astype(float).clip(0, 1).round(4)
