"""Catalogues and self-descriptions to listings: VoID, DCAT, service descriptions, lod-data.json."""
