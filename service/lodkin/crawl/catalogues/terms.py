"""The terms by which a description is found among a file's triples."""

from lodkin.namespaces import (
    ADMS,
    DC,
    DCAT,
    DCTERMS,
    DQV,
    FOAF,
    HYDRA,
    LK,
    OWL,
    PAV,
    PROV,
    RDF,
    RDFS,
    SCHEMA,
    SD,
    SH,
    SKOS,
    VOID,
    VOID_EXT,
)

TAGGED = "http://www.holygoat.co.uk/owl/redwood/0.1/tags/taggedWithTag"
_EARL = "http://www.w3.org/ns/earl#"
#: Vocabularies that serve to describe datasets and nothing else.
METADATA = (VOID, VOID_EXT, DCAT, SD, HYDRA, LK, DQV, _EARL)
_SCHEMA_TERMS = ("name", "description", "keywords", "license", "publisher", "about")
#: The predicates and classes that a description is read from, or that hold its parts together.
DESCRIPTIVE = (
    *METADATA,
    *(DCTERMS, DC, PAV, FOAF, ADMS, PROV, SH, TAGGED),
    *(RDFS + "label", RDFS + "comment", RDFS + "seeAlso", RDF + "value", OWL + "sameAs"),
    *(SKOS + "prefLabel", SKOS + "altLabel", SKOS + "inScheme"),
    *(space + name for space in (SCHEMA, "http://schema.org/") for name in _SCHEMA_TERMS),
    "http://purl.org/dc/dcmitype/Dataset",
    "http://creativecommons.org/ns#license",
    "http://www.w3.org/2006/vcard/ns#",
    "http://spdx.org/rdf/terms#",
)
#: The classes and predicates that only the description of a dataset or catalogue has.
MARKS = tuple(
    space + name
    for space, names in {
        VOID: "Dataset Linkset dataDump sparqlEndpoint class property",
        DCAT: "Dataset Catalog dataset distribution DataService",
        SD: "Service endpoint url",
        HYDRA: "next nextPage PagedCollection",
    }.items()
    for name in names.split()
)
