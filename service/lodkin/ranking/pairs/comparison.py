"""Compares the facts and the links of two resources, role by role."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lodkin.ranking.pairs.blocking import Candidates
from lodkin.ranking.pairs.facts import ALONE, Facts
from lodkin.ranking.pairs.postings import join, paired, ranks, unpaired
from lodkin.ranking.pairs.roles import MAKER
from lodkin.ranking.pairs.table import EntityTable
from lodkin.values.csr import expand_ranges
from lodkin.values.entities import FactType

#: Sources often differ by a year or so. Years that are further apart contradict each other.
_YEARS_APART = 2
#: However few have a year, it is as common as one in a century.
_CHANCE_OF_YEAR = 0.01

_Places = np.ndarray | int


class Comparisons(NamedTuple):
    """Columns of what two resources have in one role: a value in common, or only different ones."""

    #: The place of the candidate, ascending.
    owners: np.ndarray
    #: The number of the role among our facts'.
    roles: np.ndarray
    agrees: np.ndarray
    #: The chance that another resource has our value.
    chances: np.ndarray
    #: The values, each as its own table has it.
    ours: np.ndarray
    theirs: np.ndarray
    #: Whether both have the value in this role, or the other in a role of another name.
    is_same_role: np.ndarray


def compare(
    ours: EntityTable, theirs: EntityTable, found: Candidates, renumbered: np.ndarray
) -> Comparisons:
    """A comparison for each role that both have, and for each value that they share otherwise."""
    sides = _SideBySide(ours, theirs, found)
    sides.find_shared_values(renumbered)
    sides.find_makers()
    sides.compare_years()
    return Comparisons(*(column[sides.is_telling] for column in sides.compared))


class _SideBySide:
    """A comparison for each of our slots in each candidate. All disagree until found not to."""

    def __init__(self, ours: EntityTable, theirs: EntityTable, found: Candidates) -> None:
        self._names, self._found = (ours.names, theirs.names), found
        self._ours, self._theirs = facts, their_facts = ours.facts, theirs.facts
        firsts = (facts.slots.searchsorted(paired(found.rows + n, 0)) for n in (0, 1))
        self._slots, owners = expand_ranges(*firsts)
        roles = unpaired(facts.slots[self._slots])[1]
        their_roles = np.array([their_facts.roles.get(role, -1) for role in facts.roles], int)
        in_both, there = join(paired(found.columns[owners], their_roles[roles]), their_facts.slots)
        #: Their slot of the same role, or -1.
        self._counterparts = np.full(len(roles), -1)
        self._counterparts[in_both] = there
        self._is_year = facts.types[roles] == FactType.YEAR
        self.is_telling = self._counterparts >= 0
        first, values = facts.slot_starts[self._slots], np.zeros(len(roles), int)
        values[in_both] = their_facts.values[their_facts.slot_starts[there]]
        no, yes = np.zeros(len(roles), bool), np.ones(len(roles), bool)
        self.compared = Comparisons(
            owners, roles, no, facts.shares[first], facts.values[first], values, yes
        )

    def find_shared_values(self, renumbered: np.ndarray) -> None:
        """The rarest value in common: in the same role, or else in one of its family."""
        ours, theirs, found, compared = self._ours, self._theirs, self._found, self.compared
        blocks = np.arange(len(found.rows))
        some = ours.keyed(found.rows, blocks, renumbered)
        others = theirs.keyed(found.columns, blocks)
        here, there = some.meeting(others)
        facts, their_facts = some.facts[here], others.facts[there]
        places = paired(compared.owners, self._slots).searchsorted(
            paired(some.places[here], ours.slot_of[facts])
        )
        their_slots = theirs.slot_of[their_facts]
        is_same_role = (their_slots == self._counterparts[places]) & ~self._is_year[places]
        family = ours.families[compared.roles[places]]
        their_family = theirs.families[unpaired(theirs.slots[their_slots])[1]]
        met = np.flatnonzero(is_same_role | ((family == their_family) & (family != ALONE)))
        chances = np.maximum(ours.shares[facts], theirs.shares[their_facts])
        best = met[ranks(places[met], ~is_same_role[met], chances[met]) == 0]
        self._agree(places[best], chances[best], facts[best], their_facts[best])
        compared.is_same_role[places[best]] = is_same_role[best]

    def find_makers(self) -> None:
        """A maker of ours whose name ends as one of theirs does, and has the same initial."""
        ours, compared = self._ours, self.compared
        is_open = (self._counterparts >= 0) & ~(compared.agrees & compared.is_same_role)
        for place in np.flatnonzero(is_open & (compared.roles == ours.roles.get(MAKER))).tolist():
            some = _by_ends(ours, self._names[0], self._slots[place])
            others = _by_ends(self._theirs, self._names[1], self._counterparts[place])
            if ends := next(filter(others.__contains__, some), None):
                self._agree(place, ours.shares[some[ends]], some[ends], others[ends])
                compared.is_same_role[place] = True

    def compare_years(self) -> None:
        """Each side's years are taken as a span. Spans that nearly meet say nothing either way."""
        places = np.flatnonzero(self._is_year & (self._counterparts >= 0))
        slots, compared = self._slots[places], self.compared
        sides = (self._ours, slots), (self._theirs, self._counterparts[places])
        firsts = np.stack([compared.ours[places], compared.theirs[places]])
        lasts = np.stack([side.values[side.slot_starts[own + 1] - 1] for side, own in sides])
        start, end = firsts.max(axis=0), lasts.min(axis=0)
        meet = start <= end
        least = meet * _CHANCE_OF_YEAR * ((lasts - firsts).max(axis=0) + 1)
        compared.agrees[places] = meet
        compared.chances[places] = np.maximum(self._ours.least_shares[slots], least)
        compared.ours[places], compared.theirs[places] = np.where(meet, start, firsts)
        self.is_telling[places] = meet | (start - end > _YEARS_APART)

    def _agree(self, places: _Places, chances: np.ndarray, ours: _Places, theirs: _Places) -> None:
        compared = self.compared
        self.is_telling[places] = compared.agrees[places] = True
        compared.chances[places] = chances
        compared.ours[places] = self._ours.values[ours]
        compared.theirs[places] = self._theirs.values[theirs]


def _by_ends(facts: Facts, names: Sequence[str], slot: int) -> dict[tuple[str, str], int]:
    """A slot's facts, by the initial and the last word of the name that each has."""
    own = range(facts.slot_starts[slot], facts.slot_starts[slot + 1])
    named = ((names[facts.values[fact]], fact) for fact in own)
    return {(name[0], name.rpartition(" ")[2]): fact for name, fact in named}


def conflicting_authorities(
    ours: EntityTable, theirs: EntityTable, found: Candidates
) -> np.ndarray:
    """By candidate, the name of an authority in which the two are different entries, or ""."""
    here, there = ours.identifiers, theirs.identifiers
    names = np.full(len(found.rows), "", object)
    have_entries = here.has_entry[found.rows] & there.has_entry[found.columns]
    for at in np.flatnonzero(have_entries & (found.identifiers == "")).tolist():
        own, others = here.entries(found.rows[at]), there.entries(found.columns[at])
        apart = (name for name, keys in own.items() if keys.isdisjoint(others.get(name, keys)))
        names[at] = next(apart, "")
    return names
