"""Blocking: the pairs of resources that are worth comparing, and how likely each is by chance."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from lodkin.ranking.pairs.kinds import AGENTS, WORKS, ThingKind, may_coincide
from lodkin.ranking.pairs.table import NAME_SUFFIXES, EntityTable

#: The chance that a resource has a given name of one word. Each further word, up to
#: `_TELLING_WORDS`, makes a name ten times rarer.
_CHANCE_OF_WORD = {
    **dict.fromkeys(ThingKind, 2e-5),
    **dict.fromkeys(WORKS, 3e-4),
    **dict.fromkeys(AGENTS, 3e-4),
    ThingKind.PLACE: 1e-5,
    **dict.fromkeys((ThingKind.GENE, ThingKind.PROTEIN), 1e-6),
    **dict.fromkeys((ThingKind.SUBSTANCE, ThingKind.DISEASE, ThingKind.TAXON), 1e-7),
}
_TELLING_WORDS = 4
#: A word's share of all people's names is estimated as (n + 0.1) / (N + 500).
_WORD_PRIOR, _NAMES_PRIOR = 0.1, 500
_CHANCE_OF_INITIAL = 0.08
_PER_NAMESAKE = 3
#: How often one thing has, in place of the same preferred name, one of these in common.
_OTHER_NAME, _SHORTER_NAME = 0.3, 0.1
#: Three names in common, as in three languages, tell this much more than one.
_MANY_NAMES = 10
_PLACEHOLDER = re.compile(
    r"(unknown|unidentified|anonymous|untitled|unnamed|unspecified|undetermined|various|others?"
    r"|none|n a|not (applicable|available|known|specified)|misc|miscellaneous)( \w+)?"
    r"|\w+ (unknown|unidentified)"
)
#: Beyond this many pairs of namesakes, each resource is compared only with its likeliest few.
_LARGE_BLOCK, _LIKELIEST = 16, 3
#: An IRI that more resources of a dataset are said to be the same as identifies none of them.
_MAX_CLAIMANTS = 3


class Candidate(NamedTuple):
    """Two resources that have a name or an identifier in common."""

    ours: int
    theirs: int
    #: The rarest name that they share, or "".
    name: str = ""
    #: How much likelier that is for one thing than for two.
    name_ratio: float = 0
    #: An IRI that both go by, or "".
    identifier: str = ""


def candidates(ours: EntityTable, theirs: EntityTable) -> list[Candidate]:
    """Each pair once, in the order of rows, without those whose kinds cannot be one thing."""

    def is_possible(one: int, other: int) -> bool:
        return may_coincide(ours.groups[one].kind, theirs.groups[other].kind)

    found = _namesakes(ours, theirs, is_possible)
    for one, other, name in _variants(ours, theirs, found):
        if is_possible(one, other):
            ratio = _SHORTER_NAME / _chance(ours, theirs, one, other, name)
            found[one, other] = Candidate(one, other, name, ratio)
    for key in sorted(ours.identified.keys() & theirs.identified.keys()):
        claimants = ours.identified[key], theirs.identified[key]
        if max(map(len, claimants)) <= _MAX_CLAIMANTS:
            for one, other in filter(lambda rows: is_possible(*rows), product(*claimants)):
                by_name = found.get((one, other)) or Candidate(one, other)
                found[one, other] = Candidate(*by_name[:4], ours.identifiers(one)[key])
    return sorted(found.values())


def _namesakes(
    ours: EntityTable, theirs: EntityTable, is_possible: Callable[[int, int], bool]
) -> dict[tuple[int, int], Candidate]:
    """By their rows, the pairs that have a name in common."""
    shared = defaultdict[tuple[int, int], list[tuple[float, str]]](list)
    for name in ours.bearers.keys() & theirs.bearers.keys():
        for one, other in _block(ours, theirs, name):
            if is_possible(one, other):
                factor = 1 if ours.name(one) == name == theirs.name(other) else _OTHER_NAME
                shared[one, other].append((factor / _chance(ours, theirs, one, other, name), name))
    return {
        rows: Candidate(*rows, name, ratio * (_MANY_NAMES if len(names) > 2 else 1))
        for rows, names in shared.items()
        for ratio, name in [max(names)]
    }


def _block(ours: EntityTable, theirs: EntityTable, name: str) -> Iterator[tuple[int, int]]:
    """All pairs of a name's bearers or, if those are many, the ones that share the most facts."""
    some, others = ours.bearers[name], theirs.bearers[name]
    if len(some) * len(others) <= _LARGE_BLOCK:
        yield from product(some, others)
        return
    holders = defaultdict[object, list[int]](list)
    for other in others:
        for values in theirs.facts(other).values():
            for value in values:
                holders[value].append(other)
    for one in some:
        shared = Counter[int]()
        for values in ours.facts(one).values():
            for value in values:
                shared.update(holders.get(value, ()))
        yield from ((one, other) for other, _ in shared.most_common(_LIKELIEST))


def _variants(
    ours: EntityTable, theirs: EntityTable, known: Container[tuple[int, int]]
) -> Iterator[tuple[int, int, str]]:
    """Further people whose names differ only in middle names and initials, with what they share."""
    for ends in ours.people.keys() & theirs.people.keys():
        namesakes = product(ours.people[ends], theirs.people[ends][:_LARGE_BLOCK])
        for (one, words), (other, other_words) in namesakes:
            if (one, other) not in known and (common := common_form(words, other_words)):
                names = f"{ours.name(one)} {theirs.name(other)}"
                if len(NAME_SUFFIXES.intersection(names.split())) < 2:
                    yield one, other, " ".join(common)


def common_form(one: list[str], other: list[str]) -> list[str] | None:
    """What two forms of a name share, if the one only drops middle names or keeps their initials.

    >>> common_form("james a whistler".split(), "james abbott mcneill whistler".split())
    ['james', 'a', 'whistler']
    >>> common_form("john w hill".split(), "john henry hill".split()) is None
    True
    """
    shorter, longer = sorted((one, other), key=len)

    def shared(word: str, full: str) -> str | None:
        word, full = sorted((word, full), key=len)
        return word if word in (full, full[0]) else None

    remaining = iter(longer[1:-1])
    middle = [
        next(filter(None, (shared(w, each) for each in remaining)), None) for w in shorter[1:-1]
    ]
    common = [shared(shorter[0], longer[0]), *middle, shorter[-1]]
    return None if None in common else list(filter(None, common))


def _chance(ours: EntityTable, theirs: EntityTable, one: int, other: int, name: str) -> float:
    """The chance that a resource such as these two has this name."""
    if not (telling := _telling_words(name)):
        return 0.1
    kind, other_kind = ours.groups[one].kind, theirs.groups[other].kind
    if kind in AGENTS and other_kind in AGENTS and len(words := name.split()) > 1:
        names = len(ours.agents) + len(theirs.agents) + _NAMES_PRIOR
        shares = sorted(
            _CHANCE_OF_INITIAL
            if len(word) == 1
            else (max(ours.agent_words[word] + theirs.agent_words[word] - 2, 0) + _WORD_PRIOR)
            / names
            for word in words
        )
        # Middle names run in families, and so tell less than their shares would have it.
        chance = shares[0] * shares[1] * math.prod(max(share, 0.1) for share in shares[2:])
    else:
        chance = max(_CHANCE_OF_WORD[kind], _CHANCE_OF_WORD[other_kind]) / 10 ** (telling - 1)
    # A name that recurs within a class is a common one, whatever its words.
    namesakes = max(ours.namesakes(one, name) - 1, 0) + max(theirs.namesakes(other, name) - 1, 0)
    return chance * (1 + _PER_NAMESAKE * namesakes)


@lru_cache(maxsize=1 << 16)
def _telling_words(name: str) -> int:
    """How many words make a name rare: at least one, but none for a placeholder."""
    if _PLACEHOLDER.fullmatch(name):
        return 0
    return min(max(sum(len(word) > 3 for word in name.split()), 1), _TELLING_WORDS)
