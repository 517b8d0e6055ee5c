"""Matches as pairs: with a predicate, the evidence in words, and links to authorities."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from lodkin.namespaces import FOAF, OWL, SKOS
from lodkin.ranking.pairs.authorities import authority_of, identifier, is_local
from lodkin.ranking.pairs.comparison import FieldComparison
from lodkin.ranking.pairs.kinds import ThingKind, class_name
from lodkin.ranking.pairs.linkage import ScoredCandidate
from lodkin.ranking.pairs.roles import KNOWN_AGREEMENT, MADE
from lodkin.ranking.pairs.table import EntityTable
from lodkin.values.entities import YEAR_OFFSET, FactType
from lodkin.values.pairs import Pair

SAME_AS, EXACT, CLOSE = OWL + "sameAs", SKOS + "exactMatch", SKOS + "closeMatch"
#: The authorities whose IRIs name things. Those of the others name entries about things.
_OF_THINGS = {"Wikidata", "GeoNames", "DBpedia", "VIAF", "GND", "ORCID", "ROR"}
#: A fact is told if it changes the odds by this factor, and if it is among the strongest few.
_WORTH_TELLING, _TOLD_FACTS = math.log(2.5), 4


@dataclass(frozen=True)
class PairWriter:
    """Makes pairs of the matches between our table and that of one target."""

    ours: EntityTable
    theirs: EntityTable
    #: The target's slug, and the IRIs of the two datasets.
    target: str
    resource_dataset: str
    candidate_dataset: str

    def pairs(self, matches: Iterable[ScoredCandidate]) -> Iterator[Pair]:
        """Each link that is still to be made, and those to the authorities that it leads on to."""
        for match in matches:
            pair = self._pair(match)
            if is_new_link(self.ours, self.theirs, *match.candidate[:2]):
                yield pair
            if self.ours.is_own(match.candidate.ours):
                yield from self._onward(match, pair)

    def _pair(self, match: ScoredCandidate) -> Pair:
        one, other = match.candidate[:2]
        return Pair(
            resource=self.ours.entities.iris[one],
            candidate=self.theirs.entities.iris[other],
            name=self.ours.entities.labels[one],
            confidence=match.probability,
            target=self.target,
            predicate=self._predicate(match),
            candidate_name=self.theirs.entities.labels[other],
            resource_class=self.ours.groups[one].iri,
            candidate_class=self.theirs.groups[other].iri,
            evidence="; ".join(self._evidence(match)),
            resource_dataset=self.resource_dataset,
            candidate_dataset=self.candidate_dataset,
        )

    def _onward(self, match: ScoredCandidate, pair: Pair) -> Iterator[Pair]:
        """A link to each authority that has one entry for the candidate, and none for us."""
        one, other = match.candidate[:2]
        linked = {authority_of(iri) for iri in self.ours.identifiers(one).values()}
        linked |= {authority_of(pair.candidate), None}
        entries = [(authority_of(iri), iri) for iri in self.theirs.identifiers(other).values()]
        for authority, iri in entries:
            if (
                authority
                and authority not in linked
                and sum(a == authority for a, _ in entries) == 1
            ):
                space, name = authority
                is_thing = name in _OF_THINGS and not self.ours.is_concept(one)
                yield replace(
                    pair,
                    candidate=iri,
                    predicate=pair.predicate
                    if pair.predicate == CLOSE
                    else (SAME_AS if is_thing else EXACT),
                    evidence=f"{self.target} links its match to {name}; {pair.evidence}",
                    via=pair.candidate,
                    candidate_dataset=space,
                )

    def _predicate(self, match: ScoredCandidate) -> str:
        one, other = match.candidate[:2]
        concepts = self.ours.is_concept(one), self.theirs.is_concept(other)
        if all(concepts):
            return EXACT
        if any(concepts):
            return FOAF + "focus" if concepts[0] else CLOSE
        # Two impressions of one print agree in all but being the same object.
        is_artefact = ThingKind.ARTEFACT in (
            self.ours.groups[one].kind,
            self.theirs.groups[other].kind,
        )
        return CLOSE if is_artefact and not match.candidate.identifier else SAME_AS

    def _evidence(self, match: ScoredCandidate) -> Iterator[str]:
        one, other, name, _, shared = match.candidate
        if shared and identifier(shared) == self.ours.own_identifiers[one]:
            yield "the candidate links here"
        elif shared:
            yield f"both are {shared}"
        if not name:
            yield "different names"
        elif self.ours.name(one) == self.theirs.name(other):
            yield "same name"
        else:
            yield f"names share “{name}”"
        if match.conflicting_authority:
            yield f"different entries in {match.conflicting_authority}"
        weighed = sorted(
            zip(match.weights, match.comparisons, strict=True), key=lambda each: -abs(each[0])
        )
        told = (_in_words(each) for weight, each in weighed if abs(weight) >= _WORTH_TELLING)
        yield from list(dict.fromkeys(told))[:_TOLD_FACTS]
        here, there = self.ours.namesakes(one, name), self.theirs.namesakes(other, name)
        if here > 1 or there > 1:
            yield f"{max(here, 1)} here and {max(there, 1)} there bear the name"
        groups = self.ours.groups[one], self.theirs.groups[other]
        classes = " and ".join(
            dict.fromkeys(class_name(*each[:2]) or "no class" for each in groups)
        )
        yield f"{match.fellows or 'no'} other match{'es' * (match.fellows != 1)} in {classes}"


def is_new_link(ours: EntityTable, theirs: EntityTable, one: int, other: int) -> bool:
    """Whether two rows are a link that we lack, between IRIs that others can use."""
    exists = theirs.own_identifiers[other] in ours.identifiers(one)
    return ours.is_own(one) and not exists and not is_local(theirs.entities.iris[other])


def _in_words(comparison: FieldComparison) -> str:
    role, agrees, _, ours, theirs, _ = comparison
    values = [ours] if agrees else [ours, theirs]
    if role.type is FactType.YEAR:
        values = [int(value) - YEAR_OFFSET for value in values]
    is_legible = role.type in (FactType.YEAR, FactType.NEIGHBOUR)
    shown = f" ({' and '.join(map(str, values))})" if is_legible else ""
    is_known = role in KNOWN_AGREEMENT or role == MADE
    name = role.name if is_known else f"“{role.name.removesuffix(' / value')}”"
    return f"{'same' if agrees else 'different'} {name}{shown}"
