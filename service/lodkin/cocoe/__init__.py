"""CoCoE: complexity, coherence and entropy of an RDF graph."""
