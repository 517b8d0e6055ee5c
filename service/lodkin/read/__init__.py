"""Bytes to batches of triples, and batches to a profile."""
