"""Probabilistic record linkage, after Fellegi and Sunter, fitted by expectation maximisation (EM).

The odds that two resources are one are M / (N₁ N₂), where M of the N₁ and N₂ other members of
their classes match, times a likelihood ratio for the name and for each comparison. A comparison
that agrees gives m / u, and one that does not (1 − m) / (1 − u): m is how often matches agree in
that role, and u the chance of the value. EM estimates M and m for each pair of classes. A resource
matches at most one of the other dataset's, so namesakes share their probability.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lodkin.ranking.pairs.blocking import Candidate, candidates
from lodkin.ranking.pairs.comparison import FieldComparison, compare, conflicting_authority
from lodkin.ranking.pairs.kinds import WORKS, ThingKind
from lodkin.ranking.pairs.roles import DATE, KNOWN_AGREEMENT, FieldRole
from lodkin.ranking.pairs.table import ClassGroup, EntityTable

_ROUNDS, _MESSAGE_ROUNDS = 8, 12
#: Before any is seen to match: the share of the smaller class that does, if both are of one kind.
_PRIOR_OVERLAP, _VAGUE_PRIOR_OVERLAP, _PRIOR_SIZE = 2e-3, 1e-4, 25
#: m is estimated as (agreements + 1) / (comparisons + 2), and is never above this.
_MAX_AGREEMENT = 0.998
_AGREEMENT_ACROSS_ROLES = 0.3
#: Facts depend on each other, so each but the strongest counts for this much of its weight.
_FURTHER_FACTS = 0.5
#: The odds of an identifier in common: with a name too, and without, as links can be careless.
_IDENTIFIED_ODDS, _MERELY_IDENTIFIED_ODDS = 1e6, 30
#: The likelihood ratio of being different entries in one authority.
_OTHER_IDENTIFIER = 2e-3
_MAX_NAME_ODDS = 200
#: Near duplicates agree in much, so odds beyond these grow slowly, and contradiction still tells.
_HIGH_ODDS, _GROWTH = 300, 0.25
#: A name alone never settles these: objects share a title even by one maker, and genes a symbol
#: across species.
_NAMED_ALIKE, _MAX_ODDS_IF_NAMED_ALIKE = {ThingKind.ARTEFACT, ThingKind.GENE, ThingKind.PROTEIN}, 5
#: Nothing is certain, as the data itself may be wrong.
_MAX_PROBABILITY = 0.999


class ScoredCandidate(NamedTuple):
    """A candidate with the probability that it is one thing, and the grounds for that."""

    candidate: Candidate
    probability: float
    comparisons: list[FieldComparison]
    #: For each comparison, the logarithm of its likelihood ratio.
    weights: list[float]
    conflicting_authority: str
    #: How many other members of the two classes match.
    fellows: int

    def flipped(self) -> "ScoredCandidate":
        """The same match, seen from the other dataset."""
        one, other = self.candidate[:2]
        flipped = [
            FieldComparison(role, agrees, chance, theirs, ours, is_same_role)
            for role, agrees, chance, ours, theirs, is_same_role in self.comparisons
        ]
        candidate = Candidate(other, one, *self.candidate[2:])
        return ScoredCandidate(candidate, self.probability, flipped, *self[3:])


def link(ours: EntityTable, theirs: EntityTable, at_least: float = 0) -> list[ScoredCandidate]:
    """The candidates of two datasets that are `at_least` so probable: the same from either side."""
    if (len(ours), ours.entities.iris[:1]) > (len(theirs), theirs.entities.iris[:1]):
        return list(map(ScoredCandidate.flipped, link(theirs, ours, at_least)))
    found = candidates(ours, theirs)
    if not found:
        return []
    compared = [list(compare(ours, theirs, each.ours, each.theirs)) for each in found]
    conflicts = [
        "" if each.identifier else conflicting_authority(ours, theirs, each.ours, each.theirs)
        for each in found
    ]
    class_pairs: dict[tuple[ClassGroup, ClassGroup], int] = {}
    blocks = np.array(
        [
            class_pairs.setdefault(
                (ours.groups[each.ours], theirs.groups[each.theirs]), len(class_pairs)
            )
            for each in found
        ]
    )
    prior, chances, most = np.array([_priors(ours, theirs, *pair) for pair in class_pairs])[
        blocks
    ].T
    names = np.array([each.name_ratio for each in found])
    by_identifier = np.where(names > 0, _IDENTIFIED_ODDS, _MERELY_IDENTIFIED_ODDS)
    by_identifier *= np.array([bool(each.identifier) for each in found])
    conflicting = np.where(list(map(bool, conflicts)), _OTHER_IDENTIFIER, 1)
    rows, columns = np.array([each[:2] for each in found]).T
    # The fellows of a pair are the others of its classes, but for its rivals.
    rivalries = (np.unique(blocks << 32 | each, return_inverse=True)[1] for each in (rows, columns))
    groupings = blocks, *rivalries
    facts = _Comparisons(compared, blocks, list(class_pairs))

    probabilities = np.full(len(found), 0.5) / np.bincount(rows)[rows]
    for _ in range(_ROUNDS):
        in_block, in_row, in_column = (np.bincount(each, probabilities)[each] for each in groupings)
        fellows = np.maximum(in_block - in_row - in_column + probabilities, 0)
        weights = facts.weights(probabilities)
        support, objection = facts.totals(weights)
        by_name = np.minimum((prior + fellows) / chances * names, most)
        odds = np.maximum(by_name, by_identifier) * np.exp(support)
        odds = np.minimum(odds, _HIGH_ODDS * (odds / _HIGH_ODDS) ** _GROWTH)
        probabilities = one_to_one(rows, columns, odds * np.exp(objection) * conflicting)
    stated = (round(min(each, _MAX_PROBABILITY), 3) for each in probabilities.tolist())
    ends, weighed = list(accumulate(map(len, compared), initial=0)), weights.tolist()
    return [
        ScoredCandidate(
            found[at],
            probability,
            compared[at],
            weighed[ends[at] : ends[at + 1]],
            conflicts[at],
            round(fellows.item(at)),
        )
        for at, probability in enumerate(stated)
        if probability >= at_least
    ]


def one_to_one(rows: np.ndarray, columns: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """The probability of each pair if no row or column is in two, by belief propagation.

    >>> one_to_one(np.array([0, 0, 1]), np.array([0, 1, 2]), np.array([99.5, 99.5, 9])).round(2)
    array([0.5, 0.5, 0.9])
    """
    free = np.ones(len(odds))
    for _ in range(_MESSAGE_ROUNDS):
        offers = odds * free
        claims = odds / (1 + np.maximum(np.bincount(rows, offers)[rows] - offers, 0))
        before, free = free, 1 / (1 + np.maximum(np.bincount(columns, claims)[columns] - claims, 0))
        if (free == before).all():
            break
    return np.asarray(claims * free / (1 + claims * free))


def _priors(
    ours: EntityTable, theirs: EntityTable, one: ClassGroup, other: ClassGroup
) -> tuple[float, float, float]:
    """The matches to expect of two classes, their pairs, and the most odds that a name gives."""
    sizes, kinds = (ours.sizes[one], theirs.sizes[other]), {one.kind, other.kind}
    is_vague = kinds & {ThingKind.UNKNOWN, ThingKind.CONCEPT, ThingKind.ARTEFACT}
    expected = (_VAGUE_PRIOR_OVERLAP if is_vague else _PRIOR_OVERLAP) * (min(sizes) + _PRIOR_SIZE)
    # Two samples hold the same names, and so more matches than their sizes suggest.
    pairs = (
        (sizes[0] + _PRIOR_SIZE) * (sizes[1] + _PRIOR_SIZE) / max(ours.coverage, theirs.coverage)
    )
    most = _MAX_ODDS_IF_NAMED_ALIKE if kinds & _NAMED_ALIKE else _MAX_NAME_ODDS
    return expected, pairs, most


class _Comparisons:
    """All candidates' comparisons, as columns."""

    def __init__(
        self,
        compared: list[list[FieldComparison]],
        blocks: np.ndarray,
        pairs: list[tuple[ClassGroup, ClassGroup]],
    ) -> None:
        flat = [each for own in compared for each in own]
        self._count = len(compared)
        self._owners = np.repeat(np.arange(len(compared)), list(map(len, compared)))
        numbers: dict[tuple[int, FieldRole], int] = {}
        keys = zip(blocks[self._owners].tolist(), (each.role for each in flat), strict=True)
        self._roles = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
        least = [_least_agreement(role, pairs[block]) for block, role in numbers]
        self._least = np.array(least)[self._roles]
        self._agrees = np.array([each.agrees for each in flat], bool)
        self._is_same_role = np.array([each.is_same_role for each in flat], bool)
        self._chances = np.minimum([each.chance for each in flat], 0.9)

    def weights(self, probabilities: np.ndarray) -> np.ndarray:
        """The log-likelihood ratio of each, with m taken from the other candidates."""
        counted = probabilities[self._owners] * self._is_same_role
        agreed, total = (
            np.bincount(self._roles, each)[self._roles] - each
            for each in (counted * self._agrees, counted)
        )
        m = np.clip((agreed + 1) / (total + 2), self._least, _MAX_AGREEMENT)
        m = np.where(self._is_same_role, m, _AGREEMENT_ACROSS_ROLES)
        support = np.maximum(m / self._chances, 1)
        objection = np.minimum((1 - m) / (1 - self._chances), 1)
        return np.asarray(np.log(np.where(self._agrees, support, objection)))

    def totals(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the weight of all that agrees, and of all that does not."""
        strongest = np.zeros(self._count)
        np.maximum.at(strongest, self._owners, weights)
        support, objection = (
            np.bincount(self._owners, clipped(weights, 0), self._count)
            for clipped in (np.maximum, np.minimum)
        )
        return strongest + _FURTHER_FACTS * (support - strongest), objection


def _least_agreement(role: FieldRole, groups: tuple[ClassGroup, ClassGroup]) -> float:
    """The date of anything but a work or an event may be that of its record."""
    is_dated = any(group.kind in WORKS or group.kind is ThingKind.EVENT for group in groups)
    return KNOWN_AGREEMENT.get(role, 0) if is_dated or role != DATE else 0
