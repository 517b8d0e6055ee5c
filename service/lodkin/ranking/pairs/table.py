"""A dataset's named resources, with the look-ups that matching them takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from lodkin.namespaces import SKOS
from lodkin.ranking.pairs.authorities import kind_by_authority
from lodkin.ranking.pairs.facts import Facts
from lodkin.ranking.pairs.identifiers import Identifiers
from lodkin.ranking.pairs.kinds import AGENTS, ThingKind, is_vacuous, kind_of_class
from lodkin.ranking.pairs.postings import RowIndex, numbered, paired
from lodkin.ranking.pairs.roles import BIRTH, DEATH, role_of
from lodkin.values.entities import VALUE_BITS, Entities
from lodkin.values.names import normalise_name

#: The number of each kind, as arrays have it.
KINDS = {kind: number for number, kind in enumerate(ThingKind)}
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
        roles = map(role_of, self.entities.fields)
        vital = {number for number, role in enumerate(roles) if role in (BIRTH, DEATH)}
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
    def group_numbers(self) -> np.ndarray:
        """By row, the place of its group in `sizes`."""
        numbers = {group: number for number, group in enumerate(self.sizes)}
        return np.array([numbers[group] for group in self.groups], int)

    @cached_property
    def kinds(self) -> np.ndarray:
        """By row, the number of its kind."""
        return np.array([KINDS[group.kind] for group in self.sizes], int).take(self.group_numbers)

    @cached_property
    def bearers(self) -> RowIndex:
        """The rows by name, `names` first. "Heat (1995 film)" is also called "heat"."""
        shortened = [*self._without_qualifier(), *self._without_generic_word()]
        keys = numbered(chain(self.names, (name for _, name in shortened)))
        more = np.array([(keys[name], row) for row, name in shortened], int).reshape(-1, 2)
        return RowIndex(keys, *np.hstack([self._stated_names, more.T]))

    @cached_property
    def preferred(self) -> np.ndarray:
        """By row, the number of its preferred name."""
        return np.array([names[0] for names in self.entities.names], int)

    def namesakes(self, rows: np.ndarray, names: np.ndarray) -> np.ndarray:
        """For each row and name, how many resources of the row's kind bear the name."""
        keys = paired(self.bearers.find(names), self.kinds[rows])
        return self._named_kinds.searchsorted(keys, "right") - self._named_kinds.searchsorted(keys)

    @cached_property
    def facts(self) -> Facts:
        sizes = np.array(list(self.sizes.values()), int)[self.group_numbers]
        return Facts(self.entities, np.sort(paired(*self._stated_names)), sizes)

    @cached_property
    def identifiers(self) -> Identifiers:
        return Identifiers(self.entities)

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

    def classes(self, row: int) -> list[tuple[str, str]]:
        """The IRIs and labels of all classes of a resource."""
        return [self.entities.classes[number] for number in self.entities.types[row]]

    def is_concept(self, row: int) -> bool:
        """Whether it is an entry of a thesaurus, and not the thing itself."""
        is_typed_so = any(iri == SKOS + "Concept" for iri, _ in self.classes(row))
        return is_typed_so or self.groups[row].kind is ThingKind.CONCEPT

    @cached_property
    def _stated_names(self) -> np.ndarray:
        """The number of each name that a resource is given, above that of its row."""
        names = self.entities.names
        rows = np.repeat(np.arange(len(self)), list(map(len, names)))
        return np.stack([np.fromiter(chain.from_iterable(names), int), rows])

    @cached_property
    def _named_kinds(self) -> np.ndarray:
        return np.sort(paired(self.bearers.numbers, self.kinds[self.bearers.rows]))

    def _without_qualifier(self) -> Iterator[tuple[int, str]]:
        for row, label in enumerate(self.entities.labels):
            if label.endswith(")") and (bare := normalise_name(_QUALIFIER.sub("", label))):
                yield row, bare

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
