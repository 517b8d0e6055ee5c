"""Probabilistic record linkage, after Fellegi and Sunter, fitted by expectation maximisation (EM).

The odds that two resources are one are M / (N₁ N₂), where M of the N₁ and N₂ other members of
their classes match, times a likelihood ratio for the name and for each comparison. A comparison
that agrees gives m / u, and one that does not (1 − m) / (1 − u): m is how often matches agree in
that role, and u the chance of the value. EM estimates M and m for each pair of classes. A resource
matches at most one of the other dataset's, so namesakes share their probability.
"""

import numpy as np

from lodkin.ranking.pairs.blocking import candidates
from lodkin.ranking.pairs.comparison import Comparisons, compare, conflicting_authorities
from lodkin.ranking.pairs.kinds import WORKS, ThingKind
from lodkin.ranking.pairs.matches import Linkage
from lodkin.ranking.pairs.postings import paired, unpaired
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


def link(ours: EntityTable, theirs: EntityTable) -> Linkage:
    """Weigh all candidates between two datasets. The result is the same from either side."""
    if (len(ours), ours.entities.iris[:1]) > (len(theirs), theirs.entities.iris[:1]):
        return link(theirs, ours).flipped()
    renumbered = theirs.bearers.find(ours.bearers.keys)
    found = candidates(ours, theirs, renumbered)
    rows, columns, names = found.rows, found.columns, found.name_ratios
    compared = compare(ours, theirs, found, renumbered)
    conflicts = conflicting_authorities(ours, theirs, found)
    classes = paired(ours.group_numbers[rows], theirs.group_numbers[columns])
    _, examples, blocks = np.unique(classes, return_index=True, return_inverse=True)
    class_pairs = [(ours.groups[rows[at]], theirs.groups[columns[at]]) for at in examples]
    priors = np.array([_priors(ours, theirs, *pair) for pair in class_pairs]).reshape(-1, 3)
    prior, chances, most = priors[blocks].T
    by_identifier = np.where(names > 0, _IDENTIFIED_ODDS, _MERELY_IDENTIFIED_ODDS)
    by_identifier *= found.identifiers != ""
    conflicting = np.where(conflicts != "", _OTHER_IDENTIFIER, 1)
    # The fellows of a pair are the others of its classes, but for its rivals.
    rivalries = (
        np.unique(paired(blocks, each), return_inverse=True)[1] for each in (rows, columns)
    )
    groupings = blocks, *rivalries
    roles = list(ours.facts.roles)
    facts = _FactWeights(compared, roles, blocks, class_pairs)

    probabilities = np.full(len(rows), 0.5) / np.bincount(rows)[rows]
    for _ in range(_ROUNDS):
        in_block, in_row, in_column = (np.bincount(each, probabilities)[each] for each in groupings)
        fellows = np.maximum(in_block - in_row - in_column + probabilities, 0)
        weights = facts.weights(probabilities)
        support, objection = facts.totals(weights)
        by_name = np.minimum((prior + fellows) / chances * names, most)
        odds = np.maximum(by_name, by_identifier) * np.exp(support)
        odds = np.minimum(odds, _HIGH_ODDS * (odds / _HIGH_ODDS) ** _GROWTH)
        probabilities = one_to_one(rows, columns, odds * np.exp(objection) * conflicting)
    stated = np.minimum(probabilities, _MAX_PROBABILITY).round(3)
    return Linkage(found, stated, conflicts, fellows.round().astype(int), compared, weights, roles)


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


class _FactWeights:
    """What the comparisons weigh, given the present estimate of which candidates match."""

    def __init__(
        self,
        compared: Comparisons,
        roles: list[FieldRole],
        blocks: np.ndarray,
        pairs: list[tuple[ClassGroup, ClassGroup]],
    ) -> None:
        self._count, self._owners = len(blocks), compared.owners
        keys = paired(blocks[compared.owners], compared.roles)
        keys, self._roles = np.unique(keys, return_inverse=True)
        least = [
            _least_agreement(roles[role], pairs[block])
            for block, role in zip(*unpaired(keys), strict=True)
        ]
        self._least = np.array(least)[self._roles]
        self._agrees, self._is_same_role = compared.agrees, compared.is_same_role
        self._chances = np.minimum(compared.chances, 0.9)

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
