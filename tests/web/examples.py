"""Reading the example queries out of RDF."""

import pyoxigraph as ox

from lodkin.bundled import VOCAB
from lodkin.namespaces import SH

_FORMS = {SH + form for form in ("select", "ask", "construct")}


def examples(turtle):
    """The text of each query, by its name."""
    return {
        quad.subject.value.partition("#example-")[2]: quad.object.value
        for quad in ox.parse(turtle, ox.RdfFormat.TURTLE, base_iri="http://tests.invalid/")
        if quad.predicate.value in _FORMS
    }


QUERIES = {
    name: text
    for file in (VOCAB / "examples").iterdir()
    for name, text in examples(file.read_bytes()).items()
}
