"""Words or IRIs with the number of datasets that have each, for tf-idf weights."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lodkin.values.rows import Row
from lodkin.values.strings import Strings


@dataclass(frozen=True)
class Lexicon:
    #: Sorted.
    names: Strings
    #: For each name, and last for any other, ln((datasets + 1) / (datasets with it + 1/2)).
    rarities: np.ndarray
    find: Callable[[str], int | None]

    @classmethod
    def of(cls, bags: Iterable[Iterable[str]]) -> Self:
        """One bag of distinct names for each dataset."""
        users: Counter[str] = Counter()
        datasets = 0
        for bag in bags:
            users.update(iter(bag))
            datasets += 1
        names = sorted(users)
        counts = np.array([*map(users.get, names), 1])
        numbers = {name: number for number, name in enumerate(names)}
        return cls(Strings.of(names), np.log((datasets + 1) / (counts + 0.5)), numbers.get)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        names = Strings.from_arrays(arrays, name)
        return cls(names, arrays[f"{name}_rarities"], names.find)

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_rarities": self.rarities, **self.names.to_arrays(name)}

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, names: Iterable[str]) -> np.ndarray:
        """-1 for a name that no dataset has."""
        return np.array([-1 if n is None else n for n in map(self.find, names)], np.int32)

    def weights(self, numbers: np.ndarray, counts: Iterable[float]) -> np.ndarray:
        """Sublinear tf-idf, scaled to length 1."""
        weights: np.ndarray = (1 + np.log(np.fromiter(counts, float))) * self.rarities[numbers]
        weights /= math.sqrt(weights @ weights) or 1
        return weights

    def row(self, bag: Mapping[str, float]) -> Row:
        """The weights of the known names, ascending by number.

        Unknown names take their share of the length, so that a bag of strange words with one
        familiar word is not taken to be about that word.

        >>> Lexicon.of([["a"], ["b"]]).row({"a": 1, "x": 1, "y": 1, "z": 1})
        (array([0], dtype=int32), array([0.5]))
        """
        numbers = self.numbers(bag)
        weights = self.weights(numbers, bag.values())
        known = np.argsort(numbers)[np.count_nonzero(numbers < 0) :]
        return numbers[known], weights[known]
