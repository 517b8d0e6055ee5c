"""The summaries of all datasets as arrays, which are asked for many datasets at once."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from lodkin.read.keys import term_key
from lodkin.values.keys import Keys
from lodkin.values.packed import PackedBytes, unpack
from lodkin.values.sources import DataLocations
from lodkin.values.summary import (
    ANY_HOST,
    DESCRIBED,
    HOST,
    MENTIONED,
    host_of,
    mix,
    probe,
)

Positions = NDArray[np.integer]
Flags = NDArray[np.bool_]

#: Few enough that all their bits are best looked up in one step.
_FEW_KEYS = 256


def iri_key(iri: str) -> Keys:
    """An IRI's key, as an array of one."""
    return np.array([term_key(f"<{iri}>")], np.uint64)


class Postings(NamedTuple):
    """The datasets that have a term, ascending, with their triples and the range of their edges."""

    datasets: Positions
    rows: NDArray[np.floating]
    starts: Positions
    stops: Positions

    def where(self, chosen: Flags | Positions) -> "Postings":
        """Those of some datasets."""
        return Postings(*(column[chosen] for column in self))  # type: ignore[arg-type]


class BloomFilters:
    """One filter for each dataset, end to end."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._bits, self._starts = arrays[name], arrays[f"{name}_starts"]
        self._probes = arrays[f"{name}_probes"]

    def contain(self, datasets: Positions, keys: Keys) -> Flags:
        """Whether each dataset's filter has its key, or the one key that is given."""
        found, rows = np.zeros(len(datasets), bool), np.arange(len(datasets))
        starts = self._starts[datasets]
        sizes = 8 * (self._starts[datasets + 1] - starts).astype(np.uint64)
        probes, number = self._probes[datasets], 0
        most = int(probes.max(initial=0))
        while number < most and len(rows):
            last = most if len(rows) <= _FEW_KEYS else number + 1
            numbers = np.arange(number, last, dtype=np.uint64)[:, None]
            bits = probe(keys, numbers, sizes).view(np.int64)
            is_set = self._bits[starts + (bits >> 3)] >> (bits & 7) & 1
            kept = np.flatnonzero(((is_set > 0) | (numbers >= probes)).all(axis=0))
            rows, starts, sizes, probes = rows[kept], starts[kept], sizes[kept], probes[kept]
            keys, number = keys[kept] if len(keys) > 1 else keys, last
        found[rows] = True
        return found


class SourceTables:
    """Reads what `building` has saved. Groups and edges lie dataset by dataset."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        own = {
            name.removeprefix("sources_"): array
            for name, array in arrays.items()
            if name.startswith("sources_")
        }
        self._arrays = own
        self.iris, self.constants = BloomFilters(own, "iris"), BloomFilters(own, "constants")
        #: By dataset: whether it was read whole, has known URI spaces, and kept all its aliases.
        self.whole, self.has_spaces = own["whole"], own["has_spaces"]
        self.all_aliases = own["all_aliases"]
        self.group_starts, self.group_keys = own["group_keys_starts"], own["group_keys"]
        self.group_kinds, self.group_sizes = own["group_kinds"], own["group_sizes"]
        #: Sources and targets are numbered within their datasets.
        self.sources, self.targets = own["edge_sources"], own["edge_targets"]
        self.terms, self.triples = own["edge_terms"], own["edge_triples"]
        self.is_class = own["edge_is_class"]
        self._access = PackedBytes.from_arrays(own, "access")

    def __len__(self) -> int:
        return len(self.whole)

    def postings(self, term: Keys | None) -> Postings:
        """The summaries that have a class or property; for `None`, all with all their edges."""
        if term is None:
            return self._everything
        span = _equal_range(self._arrays["posting_terms"], term)
        return Postings(*(self._arrays[f"posting_{name}"][span] for name in Postings._fields))

    def listing(self, term: Keys | None) -> tuple[Positions, NDArray[np.floating]]:
        """The datasets that were not read whole and list a term, or any, with its count or NaN."""
        if term is None:
            return self._arrays["listing"], np.full(len(self._arrays["listing"]), np.nan)
        span = _equal_range(self._arrays["listed_terms"], term)
        return self._arrays["listed_datasets"][span], self._arrays["listed_rows"][span]

    def knowing(self, iri: str) -> tuple[Positions, Positions]:
        """The summaries that describe an IRI, and those that mention it."""
        datasets, key = self._on_host(host_of(iri)), iri_key(iri)
        return (
            datasets[self.iris.contain(datasets, mix(key, DESCRIBED))],
            datasets[self.iris.contain(datasets, mix(key, MENTIONED))],
        )

    def holding(self, iri: str) -> Positions:
        """The datasets that were not read whole, and mint or link to IRIs like this one."""
        spaces = self._spaces
        prefixes = (iri[:length] for length in range(1, min(len(iri), self._longest_space) + 1))
        found = [at for prefix in prefixes for at in spaces.get(prefix, ())]
        return np.unique(np.array(found, np.int32))

    def aliases(self, iri: str, limit: int) -> list[tuple[str, int]]:
        """The other ends of up to `limit` of an IRI's `owl:sameAs` links, with their datasets."""
        arrays = self._arrays
        lines = arrays["alias_order"][_equal_range(arrays["alias_keys"], iri_key(iri))][:limit] ^ 1
        datasets = np.searchsorted(arrays["alias_keys_starts"], lines, "right") - 1
        ends = arrays["alias_ends"]
        return [
            (arrays["aliases"][ends[line] + 1 : ends[line + 1]].tobytes().decode(), dataset)
            for line, dataset in zip(lines.tolist(), datasets.tolist(), strict=True)
        ]

    def access(self, position: int) -> DataLocations:
        """Where a dataset's data is to be had."""
        return msgspec.json.decode(self._access.blob(position), type=DataLocations)

    def _on_host(self, host: str) -> Positions:
        """Asking only those that have the host keeps false hits rare among many datasets."""
        datasets = self._everything.datasets
        has_host = self.iris.contain(datasets, mix(iri_key(host), HOST))
        return datasets[has_host | self._has_any_host]

    @cached_property
    def _has_any_host(self) -> Flags:
        return self.iris.contain(self._everything.datasets, mix(iri_key(ANY_HOST), HOST))

    @cached_property
    def _everything(self) -> Postings:
        bounds, triples = self._arrays["edge_terms_starts"], self._arrays["triples"]
        return Postings(np.arange(len(self)), triples, bounds[:-1], bounds[1:]).where(triples > 0)

    @cached_property
    def _spaces(self) -> dict[str, list[int]]:
        return unpack(self._arrays["spaces"], dict[str, list[int]])

    @cached_property
    def _longest_space(self) -> int:
        return max(map(len, self._spaces), default=0)


def _equal_range(ordered: Keys, key: Keys) -> slice:
    return slice(ordered.searchsorted(key[0]), ordered.searchsorted(key[0], "right"))
