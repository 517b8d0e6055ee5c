"""Reading SPARQL endpoints."""
