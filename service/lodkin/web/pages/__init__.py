"""The HTML pages: drawn on the server, from the same descriptions as the RDF."""
