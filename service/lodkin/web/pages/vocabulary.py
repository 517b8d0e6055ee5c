"""The pages of the vocabulary and the shapes."""

from flask import render_template

from lodkin.bundled import SHAPES
from lodkin.namespaces import LK
from lodkin.web.description import Description
from lodkin.web.pages import spelling
from lodkin.web.pages.node import Node, subject_of

_HEADINGS = {
    "owl:Class": "Classes",
    "owl:ObjectProperty": "Properties",
    "owl:DatatypeProperty": "Properties",
    "dqv:Metric": "Metrics",
    "dqv:Dimension": "Metrics",
    "sd:Function": "Functions",
}
_OTHERS = "Concepts"


def vocabulary(description: Description) -> str:
    if description.iri.endswith("/shapes"):
        files = sorted(SHAPES.glob("*.ttl"))
        texts = {file.stem: file.read_text(encoding="utf-8") for file in files}
        return render_template("shapes.html", texts=texts)
    sections: dict[str, list[Node]] = {name: [] for name in (*_HEADINGS.values(), _OTHERS)}
    for iri in sorted(description.nodes):
        if iri.startswith(LK):
            defined = Node(iri, description)
            headings = (_HEADINGS.get(spelling.short(kind)) for kind in defined.all("rdf:type"))
            sections[next(filter(None, headings), _OTHERS)].append(defined)
    return render_template("vocabulary.html", ontology=subject_of(description), sections=sections)
