"""The IRIs that a dataset's resources go by: their own, and those that they are linked to."""

from functools import cached_property

import numpy as np

from lodkin.ranking.pairs.authorities import authority_by_key, identifier, is_local
from lodkin.ranking.pairs.postings import RowIndex, join, paired
from lodkin.values.entities import Entities


class Identifiers:
    """A key is an IRI in the form in which IRIs compare. Arrays are by row."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        own = list(map(identifier, entities.iris))
        rows = [row for row, others in enumerate(entities.same_as) for _ in others]
        linked = [identifier(iri) for others in entities.same_as for iri in others]
        self.postings = RowIndex.of(own + linked, [*range(len(own)), *rows])
        self.own = np.array(own, object)

    def of(self, row: int) -> dict[str, str]:
        """A resource's IRIs by key, its own first."""
        others = {identifier(iri): iri for iri in self._entities.same_as[row]}
        return {self.own[row]: self._entities.iris[row]} | others

    def entries(self, row: int) -> dict[str, set[str]]:
        """Those of a resource's keys that are an authority's, by its name."""
        entries: dict[str, set[str]] = {}
        for key in self.of(row):
            if authority := authority_by_key(key):
                entries.setdefault(authority[1], set()).add(key)
        return entries

    @cached_property
    def has_entry(self) -> np.ndarray:
        """Whether a resource has any `entries`."""
        postings = self.postings
        is_entry = np.array([bool(authority_by_key(key)) for key in postings.keys], bool)
        return np.bincount(postings.rows, is_entry[postings.numbers], len(self.own)) > 0

    @cached_property
    def is_public(self) -> np.ndarray:
        """Whether others can use a resource's own IRI."""
        return np.array([not is_local(iri) for iri in self._entities.iris], bool)

    @cached_property
    def is_own(self) -> np.ndarray:
        """Whether links from a resource are ours to publish, as they are not from a local IRI, or
        from an authority's entry that the dataset merely labels.
        """
        # The IRIs are sorted, so a URI space that holds most of them holds the middle one.
        authorities = list(map(authority_by_key, self.own))
        ours = None, *authorities[len(authorities) // 2 :][:1]
        return np.asarray(self.is_public & np.array([each in ours for each in authorities], bool))

    def are_new_links(
        self, rows: np.ndarray, theirs: "Identifiers", columns: np.ndarray
    ) -> np.ndarray:
        """Whether each pair of rows is a link that we lack, between IRIs that others can use."""
        is_new: np.ndarray = self.is_own[rows] & theirs.is_public[columns]
        links = paired(self.postings.find(theirs.own[columns]), rows)
        is_new[join(links, self.postings.entries)[0]] = False
        return is_new
