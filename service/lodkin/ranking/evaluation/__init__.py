"""Rankings scored against a gold standard."""
