"""What linking two tables gives: columns for counting, and single candidates for wording."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lodkin.ranking.pairs.blocking import Candidates
from lodkin.ranking.pairs.comparison import Comparisons
from lodkin.ranking.pairs.roles import FieldRole
from lodkin.values.csr import expand_ranges


class Finding(NamedTuple):
    """What two resources have in one role. Each value is as its own table has it."""

    #: The logarithm of the likelihood ratio.
    weight: float
    role: FieldRole
    agrees: bool
    ours: int
    theirs: int


class ScoredCandidate(NamedTuple):
    """A candidate with the probability that it is one thing, and the grounds for that."""

    #: As in `Candidates`.
    row: int
    column: int
    name: str
    identifier: str
    probability: float
    conflicting_authority: str
    #: How many other members of the two classes match.
    fellows: int
    findings: list[Finding]


@dataclass(frozen=True)
class Linkage:
    """All candidates of two tables, with the other parts of each `ScoredCandidate` as columns."""

    candidates: Candidates
    probabilities: np.ndarray
    conflicting_authorities: np.ndarray
    fellows: np.ndarray
    comparisons: Comparisons
    #: The weight of each comparison, and the roles by the numbers that those have.
    weights: np.ndarray
    roles: list[FieldRole]

    def flipped(self) -> Self:
        """The same matches, seen from the other dataset."""
        found, compared = self.candidates, self.comparisons
        return replace(
            self,
            candidates=found._replace(rows=found.columns, columns=found.rows),
            comparisons=compared._replace(ours=compared.theirs, theirs=compared.ours),
        )

    def each(self, places: np.ndarray) -> Iterator[ScoredCandidate]:
        """The matches at some places."""
        found, compared = self.candidates, self.comparisons
        told, owners = expand_ranges(*(compared.owners.searchsorted(places + n) for n in (0, 1)))
        findings: list[list[Finding]] = [[] for _ in places]
        parts = self.weights, compared.roles, compared.agrees, compared.ours, compared.theirs
        for owner, weight, role, *rest in zip(
            owners.tolist(), *(part[told].tolist() for part in parts), strict=True
        ):
            findings[owner].append(Finding(weight, self.roles[role], *rest))
        columns = (
            *(found.rows, found.columns, found.names, found.identifiers),
            *(self.probabilities, self.conflicting_authorities, self.fellows),
        )
        return map(ScoredCandidate, *(column[places].tolist() for column in columns), findings)
