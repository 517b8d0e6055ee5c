"""The example queries, which must name the endpoint in full to be of use in another engine."""

import pyoxigraph as ox

from lodkin.namespaces import SH

FEDERATES_WITH = ox.NamedNode("https://purl.expasy.org/sparql-examples/ontology#federatesWith")

_SELECT = ox.NamedNode(SH + "select")


def spell_out_endpoint(graph: ox.Store, base_url: str) -> None:
    """Resolve `<sparql>` in the text of federated examples, which no base IRI reaches."""
    endpoint = ox.NamedNode(base_url + "sparql")
    for example in list(graph.quads_for_pattern(None, FEDERATES_WITH, endpoint)):
        for quad in list(graph.quads_for_pattern(example.subject, _SELECT, None)):
            assert isinstance(quad.object, ox.Literal)
            text = quad.object.value.replace("<sparql>", str(endpoint))
            graph.remove(quad)
            graph.add(ox.Quad(quad.subject, _SELECT, ox.Literal(text)))
