"""The facts of a dataset's named resources, as columns."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from lodkin.ranking.pairs.postings import join, paired
from lodkin.ranking.pairs.roles import is_identifier, role_of
from lodkin.values.csr import expand_ranges
from lodkin.values.entities import VALUE_BITS, VALUE_MASK, Entities, FactType

#: A value's share among N resources is estimated as n / (N + 10).
_SIZE_PRIOR = 10
#: The family of a role whose values mean nothing in any other.
ALONE = -1


class Facts:
    """Facts ascend by row, role and value. A slot is the facts of one row in one role."""

    def __init__(self, entities: Entities, own_names: np.ndarray, sizes: np.ndarray) -> None:
        """`own_names` ascend, each `paired` with a row. `sizes` are those of each row's class."""
        by_field = list(map(role_of, entities.fields))
        #: The number of each role.
        self.roles = {role: number for number, role in enumerate(dict.fromkeys(by_field))}
        self.types = np.array([role.type for role in self.roles], int)
        codes = {role_of(each) for each in entities.fields if is_identifier(each)}
        #: By role. A neighbour or a link is the same under any property, and a code under any
        #: that is for codes.
        self.families = np.where(
            (self.types == FactType.NEIGHBOUR)
            | (self.types == FactType.LINK)
            | np.array([role in codes for role in self.roles], bool),
            self.types,
            ALONE,
        )

        facts = np.fromiter(chain.from_iterable(entities.facts), int)
        rows = np.repeat(np.arange(len(sizes)), list(map(len, entities.facts)))
        _, alike, holders = np.unique(facts, return_inverse=True, return_counts=True)
        roles = np.array([self.roles[role] for role in by_field], int)[facts >> VALUE_BITS]
        slots, values = paired(rows, roles), facts & VALUE_MASK
        is_name = self.types[roles] == FactType.NEIGHBOUR
        # An album called after its song says no more than the song's name does.
        is_kept = np.ones(len(facts), bool)
        is_kept[join(paired(np.where(is_name, values, -1), rows), own_names)[0]] = False
        order = np.lexsort((values, slots))
        order = order[is_kept[order]]
        # Two fields of one role may give the same value. The later one counts.
        is_last = np.diff(slots[order], append=-1) | np.diff(values[order], append=-1)
        order = order[is_last != 0]

        self.values, self._is_name, rows = values[order], is_name[order], rows[order]
        #: The chance that another resource of the class has a fact.
        self.shares = holders[alike[order]] / (sizes[rows] + _SIZE_PRIOR)
        #: Each slot's row `paired` with its role, and the slot of each fact.
        self.slots, self.slot_of = np.unique(slots[order], return_inverse=True)
        self.slot_starts = self.slot_of.searchsorted(np.arange(len(self.slots) + 1))
        self.least_shares = np.minimum.reduceat(self.shares, self.slot_starts[:-1])
        self._row_starts = rows.searchsorted(np.arange(len(sizes) + 1))

    def keyed(
        self, rows: np.ndarray, blocks: np.ndarray, renumbered: np.ndarray | None = None
    ) -> "KeyedFacts":
        """The facts of some rows, to be set against those of another dataset in the same blocks.

        On one of the two sides, `renumbered` gives the other's number for each name.
        """
        facts, places = expand_ranges(self._row_starts[rows], self._row_starts[rows + 1])
        values, is_name = self.values[facts], self._is_name[facts]
        if renumbered is not None:
            values[is_name] = renumbered[values[is_name]]
        return KeyedFacts(places, facts, paired(2 * blocks[places] + is_name, values))


class KeyedFacts(NamedTuple):
    """Some rows' facts. Two have one key if they have one block and one value."""

    #: Of each fact's row, among those that were asked for.
    places: np.ndarray
    facts: np.ndarray
    keys: np.ndarray

    def meeting(self, theirs: "KeyedFacts") -> tuple[np.ndarray, np.ndarray]:
        """All pairs of one of ours and one of theirs that have the same key."""
        order = np.argsort(theirs.keys, kind="stable")
        here, there = join(self.keys, theirs.keys[order])
        return here, order[there]
