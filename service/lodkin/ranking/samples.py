"""The sketches of all datasets in one index: who holds a key, and which keys a dataset holds."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import msgspec
import numpy as np

from lodkin.ranking.vectors import spans
from lodkin.values.sketch import BottomK, Sketch
from lodkin.values.strings import Blobs

#: A key that more datasets hold is evidence of nothing, and would make the search quadratic.
_MAX_HOLDERS = 200
_COMPARED_KEYS, _COPY_SHARE = 256, 0.9

#: Names, and for each the IRI of a resource that bears it.
Texts = tuple[list[str], list[str]]


class Sample(NamedTuple):
    """All of a set's keys up to a bound, ascending."""

    keys: np.ndarray
    #: The share of all possible keys that lie below the bound: 1 for a whole set.
    coverage: float

    @classmethod
    def of(cls, sample: BottomK) -> Self:
        keys = np.frombuffer(sample.keys, "<u8")
        return cls(keys, 1.0 if sample.complete or not len(keys) else int(keys[-1]) / 2**64)

    def first(self, size: int) -> "Sample":
        if len(self.keys) <= size:
            return self
        return Sample(self.keys[:size].copy(), int(self.keys[size - 1]) / 2**64)


@dataclass(frozen=True)
class Samples:
    """A sample for each dataset."""

    offsets: np.ndarray
    keys: np.ndarray
    coverages: np.ndarray
    #: All keys again, ascending, each with the dataset that holds it.
    sorted_keys: np.ndarray
    holders: np.ndarray

    @classmethod
    def of(cls, samples: list[Sample]) -> Self:
        sizes = [len(sample.keys) for sample in samples]
        keys = np.concatenate([np.empty(0, np.uint64), *(sample.keys for sample in samples)])
        order = np.argsort(keys, kind="stable")
        holders = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order]
        coverages = np.array([sample.coverage for sample in samples])
        return cls(np.cumsum([0, *sizes]), keys, coverages, keys[order], holders)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        return cls(*(arrays[f"{name}_{part}"] for part in cls.__dataclass_fields__))

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_{part}": array for part, array in vars(self).items()}

    def __getitem__(self, position: int) -> Sample:
        keys = self.keys[self.offsets[position] : self.offsets[position + 1]]
        return Sample(keys, float(self.coverages[position]))

    def holding(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a place in `keys` and a dataset that holds the key there, unless many do."""
        starts = np.searchsorted(self.sorted_keys, keys)
        stops = np.searchsorted(self.sorted_keys, keys, "right")
        entries, places = spans(starts, np.where(stops - starts > _MAX_HOLDERS, starts, stops))
        return places, self.holders[entries]

    def copy_of(self, sample: Sample) -> int | None:
        """The dataset whose set is all but the same, going by the first keys of both."""
        ours = sample.keys[:_COMPARED_KEYS]
        shared = np.bincount(self.holding(ours)[1])
        for holder in np.flatnonzero(shared >= _COPY_SHARE * len(ours)).tolist():
            if np.isin(self[holder].keys[:_COMPARED_KEYS], ours).mean() >= _COPY_SHARE:
                return int(holder)
        return None


@dataclass(frozen=True)
class Sampled:
    """One dataset's samples. Its texts are unpacked only if they are asked for."""

    resources: Sample
    names: Sample
    unpack: Callable[[], Texts]

    @classmethod
    def of(cls, sketch: Sketch | None) -> Self:
        sketch = sketch or Sketch()
        texts = list(sketch.names.members), list(sketch.bearers)
        return cls(Sample.of(sketch.resources), Sample.of(sketch.names), lambda: texts)

    @cached_property
    def texts(self) -> Texts:
        return self.unpack()


@dataclass(frozen=True)
class SketchIndex:
    resources: Samples
    names: Samples
    texts: Blobs

    @classmethod
    def of(cls, sketches: Iterable[Sketch | None], max_keys: int) -> Self:
        """Whenever there are more than `max_keys`, the largest samples are halved."""
        resources: list[Sample] = []
        names: list[Sample] = []
        texts = []
        size, total = max_keys, 0
        for sampled in map(Sampled.of, sketches):
            resources.append(sampled.resources.first(size))
            names.append(sampled.names.first(size))
            texts.append(_packed(sampled.texts, size))
            total += len(resources[-1].keys) + len(names[-1].keys)
            while total > max_keys and size > 1:
                size = max(max(len(sample.keys) for sample in resources + names) // 2, 1)
                for at, sample in enumerate(names):
                    if len(sample.keys) > size:
                        texts[at] = _packed(_unpacked(texts[at]), size)
                resources, names = (
                    [one.first(size) for one in kind] for kind in (resources, names)
                )
                total = sum(len(sample.keys) for sample in resources + names)
        return cls(Samples.of(resources), Samples.of(names), Blobs.of_bytes(texts))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        resources, names = (Samples.from_arrays(arrays, kind) for kind in ("resources", "names"))
        return cls(resources, names, Blobs.from_arrays(arrays, "names_texts"))

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = self.resources.to_arrays("resources") | self.names.to_arrays("names")
        return arrays | self.texts.to_arrays("names_texts")

    def __getitem__(self, position: int) -> Sampled:
        blob = self.texts.blob(position)
        return Sampled(self.resources[position], self.names[position], lambda: _unpacked(blob))


def _packed(texts: Texts, size: int) -> bytes:
    names, bearers = texts
    return zlib.compress(msgspec.json.encode([names[:size], bearers[:size]]), 1) if names else b""


def _unpacked(blob: bytes | memoryview) -> Texts:
    return msgspec.json.decode(zlib.decompress(blob), type=Texts) if blob else ([], [])
