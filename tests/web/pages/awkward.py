"""A catalogue with markup for text, scripts for IRIs, and datasets in every kind of trouble."""

MARKUP = (
    "</script></title></textarea>'\"><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}"
)
SCRIPT = "javascript:alert(1)//"

_TEXT = '"' + MARKUP.replace('"', '\\"') + '"'
_HEADER = """
@prefix : <https://example.org/> .
@prefix dcat: <http://www.w3.org/ns/dcat#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix void: <http://rdfs.org/ns/void#> .
"""
MARKED_UP = f"""{_HEADER}
:marked-up a void:Dataset ;
    dcterms:title {_TEXT} ; dcterms:description {_TEXT} ; dcat:keyword {_TEXT} ;
    dcterms:license <{SCRIPT}licence>, {_TEXT} ;
    dcterms:publisher <{SCRIPT}publisher> ;
    foaf:homepage <JavaScript:alert(1)>, <data:text/html,%3Cscript%3Ealert(1)%3C/script%3E> ;
    owl:sameAs <{SCRIPT}alias> ;
    void:sparqlEndpoint <{SCRIPT}sparql> ; void:exampleResource <{SCRIPT}resource> ;
    void:uriSpace {_TEXT} ; void:triples 5000000 ;
    void:classPartition [ void:class <{SCRIPT}Lighthouse> ; void:entities 3 ] ;
    void:propertyPartition [ void:property <{SCRIPT}lampHeight> ] .
<{SCRIPT}publisher> foaf:name {_TEXT} .
<{SCRIPT}lampHeight> rdfs:label {_TEXT} .
"""
_CATALOGUE = f"""{MARKED_UP}
[] a void:Linkset ; void:subjectsTarget :marked-up ; void:objectsTarget <{SCRIPT}target> ;
    void:linkPredicate <{SCRIPT}predicate> .
:lighthouses a void:Dataset ; dcterms:title "Lighthouses" ; void:dataDump <lighthouses.nt> ;
    void:triples 7 .
:beacons a void:Dataset ; dcterms:title "Leuchtfeuer"@de ; void:dataDump <beacons.nt> .
:lost a void:Dataset ; dcterms:title "Lost" ; void:dataDump <lost.nt> .
:bare a void:Dataset .
"""
_SETTINGS = """
[[datasets]]
names = ["https://example.org/marked-up"]
slug = "marked-up"

[[datasets]]
names = ["https://example.org/beacons"]
slug = "beacons"

[[unions]]
slug = "lights"
members = ["lighthouses", "beacons"]
"""


def lights(kind):
    return "".join(
        f"<https://{kind}.example.org/{n}> {predicate} {value} .\n"
        for n in range(12)
        for predicate, value in [
            ("<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>", f"<{SCRIPT}Lighthouse>"),
            ("<http://www.w3.org/2000/01/rdf-schema#label>", f'{_TEXT[:-1]} {"abcdefghijkl"[n]}x"'),
            (f"<{SCRIPT}lampHeight>", f'"{n % 5}"'),
            (f"<{SCRIPT}sees>", f"<{SCRIPT}{kind}/{n % 3}>"),
        ]
    )


def write(folder):
    (folder / "lodkin.toml").write_text(_SETTINGS)
    (folder / "catalogue.ttl").write_text(_CATALOGUE)
    (folder / "lighthouses.nt").write_text(lights("lighthouses"))
    (folder / "beacons.nt").write_text(lights("beacons") + MARKUP + "\n")
