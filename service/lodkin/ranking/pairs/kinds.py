"""What kind of thing a class holds, by the head noun of its name."""

import re
from enum import StrEnum
from functools import lru_cache

from lodkin.namespaces import OWL, RDF, RDFS, split_iri


class ThingKind(StrEnum):
    """Two resources of different kinds are never one thing, but for the cases in `may_coincide`."""

    UNKNOWN = "unknown"
    #: An entry of a thesaurus or a code list, which may stand for nearly anything.
    CONCEPT = "concept"
    AGENT = "agent"
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    WORK = "work"
    ARTEFACT = "artefact"
    FILM = "film"
    SONG = "song"
    ALBUM = "album"
    PUBLICATION = "publication"
    SUBSTANCE = "substance"
    DISEASE = "disease"
    GENE = "gene"
    PROTEIN = "protein"
    PATHWAY = "pathway"
    TAXON = "taxon"
    EVENT = "event"
    #: A part of another resource's description, such as its title or its height.
    AUXILIARY = "auxiliary"


K = ThingKind
AGENTS = frozenset({K.AGENT, K.PERSON, K.ORGANISATION})
WORKS = frozenset({K.WORK, K.ARTEFACT, K.FILM, K.SONG, K.ALBUM, K.PUBLICATION})

#: How the names of classes end, in lower case and without spaces. Wikidata's have numbers.
_HEADS = {
    K.AUXILIARY: "appellation identifier title timespan dimension linguisticobject label statement "
    "assignment observation annotation conceptscheme",
    K.CONCEPT: "concept type genre topic subject category keyword term material technique style "
    "classification",
    K.PERSON: "person people human individual painter sculptor politician athlete player "
    "scientist musician soloartist personne persona q5",
    K.ORGANISATION: "organization organisation company corporation corporatebody legalbody band "
    "group institution university school agency publisher supplier manufacturer team q43229",
    K.AGENT: "agent actor artist author creator maker constituent writer songwriter composer "
    "producer director photographer contributor",
    K.PLACE: "place location country city town village municipality settlement region county "
    "province district continent island river lake mountain spatialthing administrativearea "
    "ort lieu lugar q515 q6256 q486972",
    K.ARTEFACT: "madeobject madething physicalthing physicalobject artwork workofart painting "
    "sculpture drawing print photograph artefact artifact providedcho heritageobject museumobject "
    "q3305213 q838948",
    K.FILM: "film movie tvseries televisionshow episode q11424",
    K.SONG: "song track single recording musicalwork composition q7366",
    K.ALBUM: "album q482994",
    K.PUBLICATION: "book article publication journal periodical thesis citation writtenwork "
    "bibliographicresource q571 q13442814",
    K.WORK: "work",
    K.SUBSTANCE: "drug medicine medication medicinalproduct pharmaceutical ingredient compound "
    "chemical substance molecule metabolite q12140 q11173",
    K.DISEASE: "disease disorder syndrome medicalcondition sideeffect q12136",
    K.GENE: "gene geneproduct q7187",
    K.PROTEIN: "protein enzyme q8054",
    K.PATHWAY: "pathway",
    K.TAXON: "taxon species organism q16521",
    K.EVENT: "event exhibition conference battle festival",
}
_KIND_OF_HEAD = {head: kind for kind, heads in _HEADS.items() for head in heads.split()}
_WORD = re.compile(r"Q\d+$|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CRM_CODE = re.compile(r"^[EFP]\d+[a-z]?[_.]")


def class_name(iri: str, label: str = "") -> str:
    """A class's name, as the evidence shows it.

    >>> class_name("http://www.cidoc-crm.org/cidoc-crm/E22_Man-Made_Object")
    'Man-Made Object'
    """
    return label or _CRM_CODE.sub("", split_iri(iri)[1]).replace("_", " ")


def is_vacuous(iri: str) -> bool:
    """Whether a class says nothing of its members, as `owl:Thing` does."""
    return iri.startswith((OWL, RDF, RDFS)) or split_iri(iri)[1] in ("Thing", "Resource", "Entity")


@lru_cache(maxsize=1 << 14)
def kind_of_class(iri: str, label: str = "") -> ThingKind:
    """A class's kind, by the longest known ending of its local name, or else of its label.

    >>> [kind_of_class(f"urn:x:{name}").value for name in ("drugs", "FilmFestival", "Q5", "Port")]
    ['substance', 'event', 'person', 'unknown']
    """
    for name in class_name(iri), label:
        words = [word.lower() for word in _WORD.findall(name)]
        for start in range(len(words)):
            ending = "".join(words[start:])
            for head in ending, ending.removesuffix("s"), re.sub("ies$", "y", ending):
                if head in _KIND_OF_HEAD:
                    return _KIND_OF_HEAD[head]
    return K.UNKNOWN


def kind_names(kind: ThingKind) -> list[str]:
    """What a resource of this kind may be asked for as.

    >>> kind_names(K.AGENT), kind_names(K.FILM)
    (['agent', 'person', 'organisation'], ['work', 'film'])
    """
    if kind in (K.UNKNOWN, K.CONCEPT):
        return [kind.value]
    return [
        each.value for each in K if each not in (K.UNKNOWN, K.CONCEPT) and may_coincide(kind, each)
    ]


def may_coincide(one: ThingKind, other: ThingKind) -> bool:
    """Whether resources of two kinds can be the same thing.

    >>> may_coincide(K.AGENT, K.PERSON), may_coincide(K.ARTEFACT, K.FILM)
    (True, False)
    """
    kinds = {one, other}
    if K.AUXILIARY in kinds:
        return False
    if one is other or K.UNKNOWN in kinds:
        return True
    if K.CONCEPT in kinds:
        # A work is called after its subject: the painting "Landscape" is not the genre.
        return not kinds & WORKS
    return (K.AGENT in kinds and kinds <= AGENTS) or (K.WORK in kinds and kinds <= WORKS)
