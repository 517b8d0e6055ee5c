"""Reading the example queries out of RDF."""

import pyoxigraph as ox

from lodkin.namespaces import SH

_FORMS = {SH + form for form in ("select", "ask", "construct")}


def examples(turtle):
    """The text of each query, by its name."""
    return {
        quad.subject.value.partition("#example-")[2]: quad.object.value
        for quad in ox.parse(turtle, ox.RdfFormat.TURTLE, base_iri="http://tests.invalid/")
        if quad.predicate.value in _FORMS
    }
