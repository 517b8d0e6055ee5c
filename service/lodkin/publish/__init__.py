"""Results to RDF."""
