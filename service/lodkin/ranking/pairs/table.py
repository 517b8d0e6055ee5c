"""A dataset's named resources, with the look-ups that matching them takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from lodkin.namespaces import SKOS
from lodkin.ranking.pairs.authorities import authority_of, identifier, is_local, kind_by_authority
from lodkin.ranking.pairs.kinds import AGENTS, ThingKind, is_vacuous, kind_of_class
from lodkin.ranking.pairs.roles import BIRTH, DEATH, FieldRole, is_identifier, role_of
from lodkin.values.entities import VALUE_BITS, VALUE_MASK, Entities, FactType
from lodkin.values.names import normalise_name

#: A neighbour's name, or else a number.
FactValue = str | int

NAME_SUFFIXES = {"jr", "sr", "ii", "iii"}
_SEVERAL = re.compile(r"&| and ")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_GENERIC_SHARE, _GENERIC_COUNT = 0.03, 10
#: The kinds that say least give way to any other that a resource has.
_VAGUENESS = {ThingKind.UNKNOWN: 3, ThingKind.CONCEPT: 2, ThingKind.WORK: 1, ThingKind.AGENT: 1}


class ClassGroup(NamedTuple):
    """Resources whose main class and kind are the same."""

    #: The class's IRI and label; empty for resources that have none.
    iri: str
    label: str
    kind: ThingKind


class EntityTable:
    """`Entities` with the names that they refer to. A resource is known by its row."""

    def __init__(self, names: Sequence[str], entities: Entities, coverage: float = 1) -> None:
        """`coverage` is the share of the dataset's names that `names` are."""
        self.names, self.entities = names, entities
        self.coverage = coverage * entities.coverage
        self._roles = [role_of(field) for field in entities.fields]
        self.identifier_roles = {role_of(each) for each in entities.fields if is_identifier(each)}
        self._bearers_by_kind = cache(
            lambda name: Counter(self.groups[row].kind for row in self.bearers.get(name, ()))
        )
        # A row is asked about again for each dataset that this one is matched with.
        self.facts, self.identifiers = cache(self._facts), cache(self._identifiers)
        self.entries, self.is_own = cache(self._entries), cache(self._is_own)

    def __len__(self) -> int:
        return len(self.entities.iris)

    def name(self, row: int) -> str:
        """The preferred name."""
        return self.names[self.entities.names[row][0]]

    @cached_property
    def groups(self) -> list[ClassGroup]:
        """By row. A resource whose classes tell no kind may show one by its facts or links."""
        by_types = cache(self._group)
        groups = list(map(by_types, self.entities.types))
        vital = {number for number, role in enumerate(self._roles) if role in (BIRTH, DEATH)}
        for row, group in enumerate(groups):
            if group.kind in (ThingKind.UNKNOWN, ThingKind.CONCEPT):
                kind = next(filter(None, map(kind_by_authority, self.entities.same_as[row])), None)
                if vital and any(fact >> VALUE_BITS in vital for fact in self.entities.facts[row]):
                    kind = ThingKind.AGENT
                groups[row] = group._replace(kind=kind) if kind else group
        return groups

    @cached_property
    def sizes(self) -> Counter[ClassGroup]:
        """The number of resources in each group."""
        return Counter(self.groups)

    @cached_property
    def bearers(self) -> dict[str, list[int]]:
        """By name, the rows that have it. "Heat (1995 film)" is also called "heat"."""
        bearers = defaultdict[str, list[int]](list)
        for row, (label, own) in enumerate(
            zip(self.entities.labels, self.entities.names, strict=True)
        ):
            for number in own:
                bearers[self.names[number]].append(row)
            if label.endswith(")") and (bare := normalise_name(_QUALIFIER.sub("", label))):
                bearers[bare] += [row] * (bearers[bare][-1:] != [row])
        for row, bare in self._without_generic_word():
            bearers[bare] += [row] * (row not in bearers[bare])
        return dict(bearers)

    def namesakes(self, row: int, name: str) -> int:
        """How many resources of a row's kind bear a name."""
        if self.bearers.get(name) == [row]:
            return 1
        return self._bearers_by_kind(name)[self.groups[row].kind]

    @cached_property
    def agents(self) -> list[int]:
        """The rows of people and organisations."""
        return [row for row, group in enumerate(self.groups) if group.kind in AGENTS]

    @cached_property
    def people(self) -> dict[tuple[str, str], list[tuple[int, list[str]]]]:
        """By first initial and last word, each person's row and the words of the name."""
        people = defaultdict[tuple[str, str], list[tuple[int, list[str]]]](list)
        for row in self.agents:
            words = [word for word in self.name(row).split() if word not in NAME_SUFFIXES]
            is_several = self.groups[row].kind is ThingKind.ORGANISATION or _SEVERAL.search(
                self.entities.labels[row]
            )
            if len(words) > 1 and not is_several:
                people[words[0][0], words[-1]].append((row, words))
        return dict(people)

    @cached_property
    def agent_words(self) -> Counter[str]:
        """In how many agents' names each word is."""
        return Counter(word for row in self.agents for word in set(self.name(row).split()))

    @cached_property
    def identified(self) -> dict[str, list[int]]:
        """The rows by each IRI that they go by: their own, and those that they are linked to."""
        rows = defaultdict[str, list[int]](list)
        for row, others in enumerate(self.entities.same_as):
            for key in self._identifiers(row) if others else (self.own_identifiers[row],):
                rows[key].append(row)
        return dict(rows)

    @cached_property
    def own_identifiers(self) -> list[str]:
        """By row, the resource's own IRI, in the form in which IRIs compare."""
        return list(map(identifier, self.entities.iris))

    def _identifiers(self, row: int) -> dict[str, str]:
        """The IRIs that a resource goes by, its own first, by the form in which they compare."""
        others = {identifier(iri): iri for iri in self.entities.same_as[row]}
        return {self.own_identifiers[row]: self.entities.iris[row]} | others

    def _entries(self, row: int) -> dict[str, set[str]]:
        """Those of a resource's identifiers that are an authority's, by its name."""
        entries: dict[str, set[str]] = {}
        for key, iri in self.identifiers(row).items():
            if authority := authority_of(iri):
                entries.setdefault(authority[1], set()).add(key)
        return entries

    def _facts(self, row: int) -> dict[FieldRole, dict[FactValue, int]]:
        """A resource's values by role, each with the number of resources that have it."""
        facts: dict[FieldRole, dict[FactValue, int]] = {}
        for fact in self.entities.facts[row]:
            role, value = self._roles[fact >> VALUE_BITS], fact & VALUE_MASK
            if role.type is not FactType.NEIGHBOUR:
                facts.setdefault(role, {})[value] = self._holders[fact]
            # An album called after its song says no more than the song's name does.
            elif value not in self.entities.names[row]:
                facts.setdefault(role, {})[self.names[value]] = self._holders[fact]
        return facts

    def classes(self, row: int) -> list[tuple[str, str]]:
        """The IRIs and labels of all classes of a resource."""
        return [self.entities.classes[number] for number in self.entities.types[row]]

    def _is_own(self, row: int) -> bool:
        """Whether links from a resource are ours to publish, as they are not from a local IRI, or
        from an authority's entry that the dataset merely labels.
        """
        iri = self.entities.iris[row]
        return not is_local(iri) and authority_of(iri) in (None, self._own_authority)

    @cached_property
    def _own_authority(self) -> tuple[str, str] | None:
        """The IRIs are sorted, so a URI space that holds most of them holds the middle one."""
        return authority_of(self.entities.iris[len(self) // 2])

    def is_concept(self, row: int) -> bool:
        """Whether it is an entry of a thesaurus, and not the thing itself."""
        is_typed_so = any(iri == SKOS + "Concept" for iri, _ in self.classes(row))
        return is_typed_so or self.groups[row].kind is ThingKind.CONCEPT

    @cached_property
    def _holders(self) -> Counter[int]:
        return Counter(chain.from_iterable(self.entities.facts))

    def _without_generic_word(self) -> Iterator[tuple[int, str]]:
        """Concepts whose last word many others end in, as "Cambrian Period", without that word."""
        rows = (row for row, group in enumerate(self.groups) if group.kind is ThingKind.CONCEPT)
        parts = {row: self.name(row).rpartition(" ") for row in rows}
        endings = Counter(last for start, _, last in parts.values() if start)
        least = max(_GENERIC_SHARE * len(parts), _GENERIC_COUNT)
        return (
            (row, start)
            for row, (start, _, last) in parts.items()
            if start and endings[last] >= least
        )

    def _group(self, types: tuple[int, ...]) -> ClassGroup:
        """The largest class among those that tell the most."""
        classes = (self.entities.classes[number] for number in types)
        groups = [
            ClassGroup(*each, kind_of_class(*each)) for each in classes if not is_vacuous(each[0])
        ]
        untyped = ClassGroup("", "", ThingKind.UNKNOWN)
        return min(groups, key=lambda group: _VAGUENESS.get(group.kind, 0), default=untyped)
