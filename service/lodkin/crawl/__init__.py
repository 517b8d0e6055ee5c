"""Sources to crawl records: catalogues, dumps and endpoints."""
