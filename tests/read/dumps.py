"""Small dumps for the tests of reading, and ways to look at what was read."""

import io
import tarfile
import zipfile

import numpy as np

from lodkin.read.dump import DumpFile, read_dump
from lodkin.settings.read import ReadSettings

EX = "http://example.org/"
RDF_ROOT = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ex="{EX}">'
PREFIXES = f"""@prefix : <{EX}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def lines(count, start=0):
    return "".join(f'<{EX}s{n}> <{EX}p> "{n}" .\n' for n in range(start, start + count)).encode()


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in members.items():
            writer.writestr(name, content)
    return archive.getvalue()


def tarred(members):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writer:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            writer.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


class Reader:
    """Reads content as a dump. Keywords that name settings are settings."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, content, name="data"):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.bin"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return DumpFile(path, name)

    def __call__(self, content, name="data", **options):
        parts = content if isinstance(content, dict) else {name: content}
        names = options.keys() & ReadSettings.__dataclass_fields__
        settings = ReadSettings(**{name: options.pop(name) for name in names})
        files = [self.file(part, name) for name, part in parts.items()]
        return read_dump(files, settings, **options)

    def profile(self, content, name="data", **options):
        return self(content, name, **options).profile

    def keys(self, content, name="data"):
        """The set of triples, each as three keys."""
        batches = []
        self(content, name, on_keys=batches.append)
        return key_set(batches)


def key_set(batches):
    columns = [np.column_stack([one.subjects, one.predicates, one.objects]) for one in batches]
    return set(map(tuple, np.concatenate(columns).tolist()))


def counts(partitions):
    return {partition.term.removeprefix(EX): partition.count.value for partition in partitions}
