import json

import pyoxigraph as ox
from hypothesis import given
from hypothesis import strategies as st

from lodkin.namespaces import LK, RDF, VOID, XSD
from lodkin.web.jsonld import compacted

NAMES = [VOID + "triples", VOID + "//odd", LK, RDF + "type", "void:odd", "xsd:odd", "urn:a"]
IRIS = st.sampled_from(NAMES).map(ox.NamedNode)
LITERALS = st.one_of(
    st.builds(ox.Literal, st.text(), language=st.sampled_from([None, "de"])),
    st.builds(ox.Literal, st.just("1"), datatype=IRIS | st.just(ox.NamedNode(XSD + "double"))),
)


@given(st.sets(st.builds(ox.Triple, IRIS, IRIS, IRIS | LITERALS)))
def test_any_graph_is_read_back_as_it_was(triples):
    assert {quad.triple for quad in ox.parse(compacted(triples), ox.RdfFormat.JSON_LD)} == triples


def test_types_and_properties_get_prefixed_names():
    turtle = f'<urn:a> a <{VOID}Dataset> ; <{LK}word> "x" ; <{LK}rank> 1 .'
    document = json.loads(compacted(quad.triple for quad in ox.parse(turtle, ox.RdfFormat.TURTLE)))
    assert document["@graph"] == [
        {
            "@id": "urn:a",
            "@type": ["void:Dataset"],
            "lk:word": ["x"],
            "lk:rank": [{"@value": "1", "@type": "xsd:integer"}],
        }
    ]
