"""Validation for the tests, in which the fast engine and the plain one must agree."""

import pyoxigraph as ox

from lodkin.publish.validation import conforms, explained


def violations(triples):
    turtle = ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES)
    found = list(explained(turtle))
    assert conforms(turtle) == (not found), found
    return found
