"""Blocking: the pairs of resources that are worth comparing, and how likely each is by chance."""

import math
import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from lodkin.ranking.pairs.kinds import AGENTS, WORKS, ThingKind, may_coincide
from lodkin.ranking.pairs.postings import RowIndex, join, paired, ranks, unpaired
from lodkin.ranking.pairs.table import KINDS, NAME_SUFFIXES, EntityTable

#: The chance that a resource has a given name of one word. Each further word, up to
#: `_TELLING_WORDS`, makes a name ten times rarer.
_CHANCE_OF_WORD = {
    **dict.fromkeys(WORKS, 3e-4),
    **dict.fromkeys(AGENTS, 3e-4),
    ThingKind.PLACE: 1e-5,
    **dict.fromkeys((ThingKind.GENE, ThingKind.PROTEIN), 1e-6),
    **dict.fromkeys((ThingKind.SUBSTANCE, ThingKind.DISEASE, ThingKind.TAXON), 1e-7),
}
_USUAL_CHANCE, _TELLING_WORDS = 2e-5, 4
#: A word's share of all people's names is estimated as (n + 0.1) / (N + 500).
_WORD_PRIOR, _NAMES_PRIOR = 0.1, 500
_CHANCE_OF_INITIAL, _CHANCE_OF_PLACEHOLDER = 0.08, 0.1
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
#: So many such resources are set against all their namesakes at once, which bounds the memory.
_CROWD_BATCH = 1000
#: An IRI that more resources of a dataset are said to be the same as identifies none of them.
_MAX_CLAIMANTS = 3

_KINDS_MAY_COINCIDE = np.array([[may_coincide(one, other) for other in KINDS] for one in KINDS])
_IS_AGENT = np.array([kind in AGENTS for kind in KINDS])
_CHANCE_BY_KIND = np.array([_CHANCE_OF_WORD.get(kind, _USUAL_CHANCE) for kind in KINDS])


class Candidates(NamedTuple):
    """Columns of pairs of resources that have a name or an identifier in common."""

    #: The row in our table, and that in theirs.
    rows: np.ndarray
    columns: np.ndarray
    #: The rarest name that they share, or "".
    names: np.ndarray
    #: How much likelier that is for one thing than for two.
    name_ratios: np.ndarray
    #: The key of an IRI that both go by, or "".
    identifiers: np.ndarray


#: Rows that are `paired`, with a name and its ratio for each.
_Named = tuple[np.ndarray, np.ndarray, np.ndarray]


def candidates(ours: EntityTable, theirs: EntityTable, renumbered: np.ndarray) -> Candidates:
    """Each pair once, in the order of rows, without those whose kinds cannot be one thing.

    `renumbered` is their number for each of our names.
    """
    namesakes = _namesakes(ours, theirs, renumbered)
    both = zip(namesakes, _variants(ours, theirs, namesakes[0]), strict=True)
    named, names, ratios = map(np.concatenate, both)
    identified, keys = _identified(ours.identifiers.postings, theirs.identifiers.postings)
    pairs, places = np.unique(np.concatenate([named, identified]), return_inverse=True)
    blank = np.full(len(pairs), "", object)
    found = Candidates(*unpaired(pairs), blank, np.zeros(len(pairs)), blank.copy())
    by_name, by_identifier = np.split(places, [len(named)])
    found.names[by_name], found.name_ratios[by_name] = names, ratios
    found.identifiers[by_identifier] = keys
    is_possible = _KINDS_MAY_COINCIDE[ours.kinds[found.rows], theirs.kinds[found.columns]]
    return Candidates(*(column[is_possible] for column in found))


def _identified(ours: RowIndex, theirs: RowIndex) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that go by one IRI, each with the key of one such."""
    numbers = theirs.find(ours.keys)[ours.numbers]
    is_telling = np.maximum(ours.sizes[ours.numbers], theirs.sizes[numbers]) <= _MAX_CLAIMANTS
    here, there = join(np.where(is_telling, numbers, -1), theirs.numbers)
    pairs, first = np.unique(paired(ours.rows[here], theirs.rows[there]), return_index=True)
    return pairs, ours.keys[ours.numbers[here[first]]]


def _namesakes(ours: EntityTable, theirs: EntityTable, renumbered: np.ndarray) -> _Named:
    """The pairs that have a name in common."""
    here, there = _blocks(ours, theirs, renumbered)
    rows, columns = ours.bearers.rows[here], theirs.bearers.rows[there]
    numbers = ours.bearers.numbers[here]
    names = ours.bearers.keys[numbers]
    is_preferred = (ours.preferred[rows] == numbers) & (
        theirs.preferred[columns] == renumbered[numbers]
    )
    ratios = np.where(is_preferred, 1, _OTHER_NAME) / _chances(ours, theirs, rows, columns, names)
    pairs = paired(rows, columns)
    places = ranks(pairs, -ratios)
    best = np.flatnonzero(places == 0)
    factors = np.where(np.isin(pairs[best], pairs[places == 2]), _MANY_NAMES, 1)
    return pairs[best], names[best], ratios[best] * factors


def _blocks(
    ours: EntityTable, theirs: EntityTable, renumbered: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """All pairs of a name's entries or, if those are many, the ones that share the most facts."""
    some, others = ours.bearers, theirs.bearers
    numbers = renumbered[some.numbers]
    is_large = some.sizes[some.numbers] * others.sizes[numbers] > _LARGE_BLOCK
    small = paired(*join(np.where(is_large, -1, numbers), others.numbers))
    crowd = np.flatnonzero(is_large)
    batches = (crowd[at : at + _CROWD_BATCH] for at in range(0, len(crowd), _CROWD_BATCH))
    likeliest = (_likeliest(ours, theirs, renumbered, batch) for batch in batches)
    return unpaired(np.concatenate([small, *likeliest]))


def _likeliest(
    ours: EntityTable, theirs: EntityTable, renumbered: np.ndarray, entries: np.ndarray
) -> np.ndarray:
    """Each of our entries, `paired` with the few namesakes that share the most facts with it."""
    some, others = ours.bearers, theirs.bearers
    numbers = renumbered[some.numbers[entries]]
    namesakes = np.flatnonzero(np.isin(others.numbers, numbers))
    facts = ours.facts.keyed(some.rows[entries], numbers, renumbered)
    their_facts = theirs.facts.keyed(others.rows[namesakes], others.numbers[namesakes])
    one, other = facts.meeting(their_facts)
    met = paired(entries[facts.places[one]], namesakes[their_facts.places[other]])
    met, first, shared = np.unique(met, return_index=True, return_counts=True)
    return met.compress(ranks(unpaired(met)[0], -shared, first) < _LIKELIEST)


def _variants(ours: EntityTable, theirs: EntityTable, known: np.ndarray) -> _Named:
    """Further people, whose names differ only in middle names and initials."""
    found: dict[tuple[int, int], str] = {}
    if shared_ends := ours.people.keys() & theirs.people.keys():
        taken = set(zip(*(side.tolist() for side in unpaired(known)), strict=True))
        for ends in shared_ends:
            namesakes = product(ours.people[ends], theirs.people[ends][:_LARGE_BLOCK])
            for (one, words), (other, other_words) in namesakes:
                if (one, other) not in taken and (common := common_form(words, other_words)):
                    both = f"{ours.name(one)} {theirs.name(other)}"
                    if len(NAME_SUFFIXES.intersection(both.split())) < 2:
                        found[one, other] = " ".join(common)
    rows, columns = np.array(list(found), int).reshape(-1, 2).T
    names = np.array(list(found.values()), object)
    ratios = _SHORTER_NAME / _chances(ours, theirs, rows, columns, names)
    return paired(rows, columns), names, ratios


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


def _chances(
    ours: EntityTable, theirs: EntityTable, rows: np.ndarray, columns: np.ndarray, names: np.ndarray
) -> np.ndarray:
    """For each pair, the chance that a resource such as these two has its name."""
    kinds = np.stack([ours.kinds[rows], theirs.kinds[columns]])
    telling = np.fromiter(map(_telling_words, names), int, len(names))
    chances = _CHANCE_BY_KIND[kinds].max(axis=0) / 10.0 ** (telling - 1)
    for at in np.flatnonzero(_IS_AGENT[kinds].all(axis=0)).tolist():
        if len(words := names[at].split()) > 1:
            chances[at] = _chance_of_personal_name(ours, theirs, words)
    # A name that recurs within a class is a common one, whatever its words.
    bearers = np.stack([ours.namesakes(rows, names), theirs.namesakes(columns, names)])
    chances *= 1 + _PER_NAMESAKE * np.maximum(bearers - 1, 0).sum(axis=0)
    return np.where(telling, chances, _CHANCE_OF_PLACEHOLDER)


def _chance_of_personal_name(ours: EntityTable, theirs: EntityTable, words: list[str]) -> float:
    names = len(ours.agents) + len(theirs.agents) + _NAMES_PRIOR
    here, there = ours.agent_words, theirs.agent_words
    rarest, second, *rest = sorted(
        (max(here[word] + there[word] - 2, 0) + _WORD_PRIOR) / names
        if len(word) > 1
        else _CHANCE_OF_INITIAL
        for word in words
    )
    # Middle names run in families, and so tell less than their shares would have it.
    return rarest * second * math.prod([max(share, 0.1) for share in rest])


@lru_cache(maxsize=1 << 16)
def _telling_words(name: str) -> int:
    """How many words make a name rare: at least one, but none for a placeholder."""
    if _PLACEHOLDER.fullmatch(name):
        return 0
    return min(max(sum(len(word) > 3 for word in name.split()), 1), _TELLING_WORDS)
