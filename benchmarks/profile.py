"""`lodkin profile` beside serdi and Oxigraph, each as a whole process.

The large files are the real dumps, written out again and again with a number added to each subject
and object, so that every copy is new. `--full` adds more syntaxes and 100 million triples.
"""

import argparse
import csv
import re
import shutil
import sys
from contextlib import contextmanager
from itertools import count, islice

import pyoxigraph as ox
from isal import igzip

from benchmarks.harness import LODKIN, WORK, measure, prepare, report
from lodkin.namespaces import PREFIXES, RDF
from lodkin.read.documents import open_document, read_quads
from lodkin.read.files import DumpFile
from lodkin.settings import Settings

LARGE, HUGE = 10_000_000, 100_000_000
COPY = "\x01"

DRAIN = """
import collections, sys, pyoxigraph
collections.deque(pyoxigraph.parse(path=sys.argv[1], base_iri="http://example.org/"), maxlen=0)
"""
LOAD_AND_GROUP = """
import sys, pyoxigraph
store = pyoxigraph.Store()
store.bulk_load(path=sys.argv[1])
for query in (
    "SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p",
    "SELECT ?c (COUNT(*) AS ?n) { ?s a ?c } GROUP BY ?c",
):
    list(store.query(query, use_default_graph_as_union=True))
"""


def main():
    parts = {"lines": lines, "oxigraph": oxigraph, "parsed": parsed, "real": real, "huge": huge}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    dumps = prepare() / "dumps"
    measure([LODKIN, "profile", dumps / "diseasome.nt.gz"])  # Compiles the kernels.
    for name in arguments.only or [name for name in parts if arguments.full or name != "huge"]:
        parts[name](dumps, arguments.full)


def lines(dumps, full):
    for syntax, file in (("ntriples", large(dumps, "nt")), ("nquads", large(dumps, "nq"))):
        compare(f"10M triples, .{file.suffix[1:]}, against serdi", file, serdi(file, syntax), 2)


def oxigraph(dumps, full):
    for extension in ("nt", "nq") if full else ("nt",):
        file = large(dumps, extension)
        peer = [sys.executable, "-c", LOAD_AND_GROUP, file]
        compare(f"10M triples, .{extension}, against loading and grouping", file, peer, 6)


def parsed(dumps, full):
    for extension in ("ttl", "rdf") if full else ("ttl",):
        file = large(dumps, extension)
        peer = [sys.executable, "-c", DRAIN, file]
        compare(f"10M triples, .{extension}, against draining parse()", file, peer, 0.4)


def real(dumps, full):
    """A large and a small dump of each kind, unpacked, since the peers read no archives."""
    for name, extension in (
        ("dbpedia-wordnet-links.nt.bz2", "nt"),
        ("diseasome.nt.gz", "nt"),
        ("bonn-budget-2016.zip", "ttl"),
        ("esf-czech-project-totals.trig.gz", "trig"),
        ("smarthome-observations.ttl.gz", "ttl"),
        ("stardog-music.ttl.gz", "ttl"),
    ):
        file = WORK / f"{name.partition('.')[0]}.{extension}"
        with open_document(DumpFile(dumps / name, name), Settings()) as text:
            file.write_bytes(text.read())
        if extension == "nt":
            compare(f"{file.name}, against serdi", file, serdi(file, "ntriples"), 2, runs=3)
        else:
            peer = [sys.executable, "-c", DRAIN, file]
            compare(f"{file.name}, against draining parse()", file, peer, 0.4, runs=3)
        file.unlink()


def huge(dumps, full):
    file, void = compressed(dumps), WORK / "huge-void.ttl"
    with void.open("wb") as output:
        cost = measure([LODKIN, "profile", file], stdout=output)
    triples = max(map(int, re.findall(r"void:triples (\d+)", void.read_text())))
    detail = f"{triples:,} distinct triples in {cost.seconds:.0f} s"
    report("100M triples, peak memory", cost.peak_megabytes, "MB", at_most=2000, detail=detail)


def serdi(file, syntax):
    return [shutil.which("serdi") or "serdi", "-b", "-i", syntax, "-o", syntax, file]


def compare(what, file, peer, target, runs=1):
    """The two take turns, and the best run of each counts."""
    turns = [(measure(peer), measure([LODKIN, "profile", file])) for _ in range(runs)]
    theirs, ours = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*turns, strict=True))
    detail = (
        f"{ours.seconds:.2f} s ({ours.cpu_seconds:.2f} s of CPU, {ours.peak_megabytes:.0f} MB)"
        f" against {theirs.seconds:.2f} s ({theirs.cpu_seconds:.2f} s of CPU)"
    )
    report(what, theirs.seconds / ours.seconds, at_least=target, detail=detail)


def large(dumps, extension):
    file = WORK / f"large.{extension}"
    if not file.exists():
        with building(file) as partial, partial.open("wb") as output:
            if extension == "nt":
                output.writelines(blocks(dumps, LARGE))
            elif extension == "nq":
                for number, block in enumerate(blocks(dumps, LARGE)):
                    output.write(block.replace(b" .\n", b" <http://example.org/g/%d> .\n" % number))
            else:
                triples = ox.parse(path=large(dumps, "nt"), lenient=True)
                ox.serialize(
                    triples, output, ox.RdfFormat.from_extension(extension), prefixes=PREFIXES
                )
    return file


def compressed(dumps):
    file = WORK / "huge.nt.gz"
    if not file.exists():
        with building(file) as partial, igzip.open(partial, "wb", compresslevel=1) as output:
            output.writelines(blocks(dumps, HUGE))
    return file


def blocks(dumps, size):
    """`size` lines of N-Triples."""
    for copy in count():
        with seed(dumps).open("rb") as text:
            while block := list(islice(text, min(size, 100_000))):
                size -= len(block)
                yield b"".join(block).replace(COPY.encode(), b"%d" % copy)
        if not size:
            return


def seed(dumps):
    """The real dumps that a strict parser reads, with a mark where each copy's number goes."""
    file = WORK / "seed.txt"
    if not file.exists():
        with (dumps / "SOURCES.tsv").open() as table:
            rows = csv.DictReader(table, delimiter="\t")
            names = [row["file"] for row in rows if row["parse"] == "strict"]
        with building(file) as partial, partial.open("w", encoding="utf-8") as output:
            for name in names:
                for subject, predicate, value, _ in read_quads(
                    DumpFile(dumps / name, name), Settings()
                ):
                    value = value if predicate.value == RDF + "type" else marked(value)
                    output.write(f"{marked(subject)} {predicate} {value} .\n")
    return file


def marked(term):
    text = str(term)
    if isinstance(term, ox.NamedNode):
        return f"{text[:-1]}{COPY}>"
    return f'"{COPY}{text[1:]}' if isinstance(term, ox.Literal) else text + COPY


@contextmanager
def building(file):
    """A run that is stopped leaves no half-made input for the next."""
    partial = file.with_suffix(".partial")
    yield partial
    partial.rename(file)


if __name__ == "__main__":
    main()
