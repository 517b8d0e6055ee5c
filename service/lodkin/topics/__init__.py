"""Tapioca: a topic distribution for each dataset."""
