"""The made-up datasets of the bundled example, a module for each field."""

from benchmarks.example_data import finance, geology, heritage, medicine, nature, transport

FIELDS = (medicine, nature, geology, transport, finance, heritage)
DATASETS = [dataset for field in FIELDS for dataset in field.DATASETS]
