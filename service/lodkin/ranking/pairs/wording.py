"""Matches as pairs: with a predicate, the evidence in words, and links to authorities."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from lodkin.namespaces import FOAF, OWL, SKOS
from lodkin.ranking.pairs.authorities import authority_of
from lodkin.ranking.pairs.kinds import ThingKind, class_name
from lodkin.ranking.pairs.matches import Finding, Linkage, ScoredCandidate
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

    def pairs(self, matches: Linkage, places: np.ndarray) -> Iterator[Pair]:
        """Of the matches at some places, each link that is still to be made, and those to the
        authorities that it leads on to.
        """
        ours, theirs = self.ours.identifiers, self.theirs.identifiers
        places = places[ours.is_own[matches.candidates.rows[places]]]
        rows, columns, names, *_ = (column[places] for column in matches.candidates)
        namesakes = self.ours.namesakes(rows, names), self.theirs.namesakes(columns, names)
        facts = ours.are_new_links(rows, theirs, columns), theirs.has_entry[columns], *namesakes
        for match, is_new, leads_on, *bearers in zip(
            matches.each(places), *(column.tolist() for column in facts), strict=True
        ):
            pair = self._pair(match, "; ".join(self._evidence(match, *bearers)))
            if is_new:
                yield pair
            if leads_on:
                yield from self._onward(match, pair)

    def _pair(self, match: ScoredCandidate, evidence: str) -> Pair:
        one, other = match.row, match.column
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
            evidence=evidence,
            resource_dataset=self.resource_dataset,
            candidate_dataset=self.candidate_dataset,
        )

    def _onward(self, match: ScoredCandidate, pair: Pair) -> Iterator[Pair]:
        """A link to each authority that has one entry for the candidate, and none for us."""
        one, other = match.row, match.column
        linked = {authority_of(iri) for iri in self.ours.identifiers.of(one).values()}
        linked |= {authority_of(pair.candidate), None}
        entries = [(authority_of(iri), iri) for iri in self.theirs.identifiers.of(other).values()]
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
        one, other = match.row, match.column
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
        return CLOSE if is_artefact and not match.identifier else SAME_AS

    def _evidence(self, match: ScoredCandidate, here: int, there: int) -> Iterator[str]:
        """`here` and `there` are how many resources of the two kinds bear the name."""
        one, other, name, shared = match[:4]
        if shared == self.ours.identifiers.own[one]:
            yield "the candidate links here"
        elif shared:
            yield f"both are {self.ours.identifiers.of(one)[shared]}"
        if not name:
            yield "different names"
        elif self.ours.name(one) == self.theirs.name(other):
            yield "same name"
        else:
            yield f"names share “{name}”"
        if match.conflicting_authority:
            yield f"different entries in {match.conflicting_authority}"
        weighed = sorted(match.findings, key=lambda each: -abs(each.weight))
        told = (self._in_words(each) for each in weighed if abs(each.weight) >= _WORTH_TELLING)
        yield from list(dict.fromkeys(told))[:_TOLD_FACTS]
        if here > 1 or there > 1:
            yield f"{max(here, 1)} here and {max(there, 1)} there bear the name"
        groups = self.ours.groups[one], self.theirs.groups[other]
        classes = " and ".join(
            dict.fromkeys(class_name(*each[:2]) or "no class" for each in groups)
        )
        yield f"{match.fellows or 'no'} other match{'es' * (match.fellows != 1)} in {classes}"

    def _in_words(self, finding: Finding) -> str:
        _, role, agrees, ours, theirs = finding
        values: tuple[object, ...] = ()
        if role.type is FactType.YEAR:
            values = ours - YEAR_OFFSET, theirs - YEAR_OFFSET
        elif role.type is FactType.NEIGHBOUR:
            values = self.ours.names[ours], self.theirs.names[theirs]
        shown = " and ".join(map(str, values[:1] if agrees else values))
        is_known = role in KNOWN_AGREEMENT or role == MADE
        name = role.name if is_known else f"“{role.name.removesuffix(' / value')}”"
        return f"{'same' if agrees else 'different'} {name}{shown and f' ({shown})'}"
