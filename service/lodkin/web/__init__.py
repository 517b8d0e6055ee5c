"""The SPARQL endpoint, content negotiation and pages."""
