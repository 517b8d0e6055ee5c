"""Crawl records and published snapshots on disk."""
