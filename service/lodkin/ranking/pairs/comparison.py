"""Compares the facts and the links of two resources, role by role."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from lodkin.ranking.pairs.roles import MAKER, FieldRole
from lodkin.ranking.pairs.table import EntityTable, FactValue
from lodkin.values.entities import FactType

#: Sources often differ by a year or so. Years that are further apart contradict each other.
_YEARS_APART = 2
#: However few have a year, it is as common as one in a century.
_CHANCE_OF_YEAR = 0.01
#: A value's share among N resources is estimated as n / (N + 10).
_SIZE_PRIOR = 10


class FieldComparison(NamedTuple):
    """What two resources have in one role: a value in common, or only different ones."""

    role: FieldRole
    agrees: bool
    #: The chance that another resource has our value.
    chance: float
    ours: FactValue
    theirs: FactValue
    #: Whether both have the value in this role, or the other in a role of another name.
    is_same_role: bool = True


def compare(
    ours: EntityTable, theirs: EntityTable, one: int, other: int
) -> Iterator[FieldComparison]:
    """A comparison for each role that both have, and for each value that they share otherwise."""
    our_facts, their_facts = ours.facts(one), theirs.facts(other)
    our_size = ours.sizes[ours.groups[one]] + _SIZE_PRIOR
    their_size = theirs.sizes[theirs.groups[other]] + _SIZE_PRIOR

    def rarest(
        values: dict[FactValue, int], others: dict[FactValue, int]
    ) -> tuple[float, FactValue] | None:
        if not (shared := values.keys() & others.keys()):
            return None
        return min([(max(values[v] / our_size, others[v] / their_size), v) for v in shared])

    for role, values in our_facts.items():
        others = their_facts.get(role)
        if others and role.type is FactType.YEAR:
            yield from _years(role, values, others, min(values.values()) / our_size)
        elif others and (found := rarest(values, others)):
            yield FieldComparison(role, True, found[0], found[1], found[1])
        elif others and (form := _shared_form(role, values, others)):
            yield FieldComparison(role, True, values[form] / our_size, form, form)
        else:
            elsewhere = (
                rarest(values, others)
                for their_role, others in their_facts.items()
                if _are_comparable(role, their_role, ours, theirs)
            )
            if found := min(filter(None, elsewhere), default=None):
                yield FieldComparison(role, True, found[0], found[1], found[1], is_same_role=False)
            elif others:
                first = next(iter(values))
                yield FieldComparison(
                    role, False, values[first] / our_size, first, next(iter(others))
                )


def conflicting_authority(ours: EntityTable, theirs: EntityTable, one: int, other: int) -> str:
    """The name of an authority in which the two are different entries, or ""."""
    others = theirs.entries(other)
    for name, keys in ours.entries(one).items():
        if name in others and keys.isdisjoint(others[name]):
            return name
    return ""


def _are_comparable(
    role: FieldRole, other: FieldRole, ours: EntityTable, theirs: EntityTable
) -> bool:
    """A neighbour or a link is the same under any property; a number only under its own."""
    if role.type is FactType.LITERAL:
        return role in ours.identifier_roles and other in theirs.identifier_roles
    return role.type is other.type is not FactType.YEAR


def _shared_form(
    role: FieldRole, values: dict[FactValue, int], others: dict[FactValue, int]
) -> str:
    """A maker of ours whose name ends as one of theirs does, and has the same initial."""
    if role is not MAKER:
        return ""
    ends = {(str(name)[0], str(name).rpartition(" ")[2]) for name in others}
    return next(
        (name for name in map(str, values) if (name[0], name.rpartition(" ")[2]) in ends), ""
    )


def _years(
    role: FieldRole, values: dict[FactValue, int], others: dict[FactValue, int], share: float
) -> Iterator[FieldComparison]:
    """Each side's years are taken as a span. Spans that nearly meet say nothing either way."""
    ours, theirs = cast(list[int], sorted(values)), cast(list[int], sorted(others))
    start, end = max(ours[0], theirs[0]), min(ours[-1], theirs[-1])
    if start <= end:
        width = max(ours[-1] - ours[0], theirs[-1] - theirs[0]) + 1
        yield FieldComparison(role, True, max(share, _CHANCE_OF_YEAR * width), start, start)
    elif start - end > _YEARS_APART:
        yield FieldComparison(role, False, share, ours[0], theirs[0])
