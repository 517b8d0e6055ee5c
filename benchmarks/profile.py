"""`lodkin profile` beside serdi and Oxigraph, each as a whole process.

The large files are the real dumps, written out again and again with a number added to each subject
and object, so that every copy is new.
"""

import re
import subprocess
import sys
from itertools import count, islice

import pyoxigraph as ox
from isal import igzip

from benchmarks.harness import DUMPS, LODKIN, WORK, building, chosen, dump_sources, measure, report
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
    parts = chosen(__doc__, [lines, parsed, real, huge])
    profile(DUMPS / "diseasome.nt.gz")  # Compiles the kernels.
    for part in parts:
        part()


def profile(file, **options):
    return measure([LODKIN, "profile", file], stderr=subprocess.DEVNULL, **options)


def lines():
    for extension in ("nt", "nq"):
        compare(f"10M triples, .{extension}", large(extension))


def parsed():
    for extension in ("ttl", "rdf"):
        compare(f"10M triples, .{extension}", large(extension))
    # A JSON-LD document is held in memory, and one of ten million is past max_json_ld_bytes.
    compare("1M triples, .jsonld", large("jsonld", LARGE // 10))


def real():
    """Large and small dumps, unpacked, since the peers read no archives."""
    for name, extension in (
        ("dbpedia-wordnet-links.nt.bz2", "nt"),
        ("diseasome.nt.gz", "nt"),
        ("bonn-budget-2016.zip", "ttl"),
        ("esf-czech-project-totals.trig.gz", "trig"),
        ("smarthome-observations.ttl.gz", "ttl"),
        ("stardog-music.ttl.gz", "ttl"),
    ):
        file = WORK / f"{name.partition('.')[0]}.{extension}"
        with open_document(DumpFile(DUMPS / name, name), Settings()) as text:
            file.write_bytes(text.read())
        compare(file.name, file, runs=3)
        file.unlink()


def huge():
    file, void = compressed(), WORK / "huge-void.ttl"
    with void.open("wb") as output:
        cost = profile(file, stdout=output)
    triples = max(map(int, re.findall(r"void:triples (\d+)", void.read_text())))
    detail = f"{triples:,} distinct triples in {cost.seconds:.0f} s"
    report("100M triples, peak memory", cost.peak_megabytes, "MB", at_most=2000, detail=detail)


def peers(file):
    """Each with its command, and how many times its speed ours should be."""
    syntax = {".nt": "ntriples", ".nq": "nquads"}.get(file.suffix)
    if syntax is None:
        return {"draining parse()": ([sys.executable, "-c", DRAIN, file], 0.4)}
    return {
        "serdi": (["serdi", "-b", "-i", syntax, "-o", syntax, file], 2),
        "loading and grouping": ([sys.executable, "-c", LOAD_AND_GROUP, file], 6),
    }


def compare(what, file, runs=1):
    """The two take turns, and the best run of each counts."""
    for peer, (command, target) in peers(file).items():
        turns = [(measure(command), profile(file)) for _ in range(runs)]
        theirs, ours = (min(costs, key=lambda c: c.seconds) for costs in zip(*turns, strict=True))
        detail = (
            f"{ours.seconds:.2f} s ({ours.cpu_seconds:.2f} s of CPU, {ours.peak_megabytes:.0f} MB)"
            f" against {theirs.seconds:.2f} s ({theirs.cpu_seconds:.2f} s of CPU)"
        )
        ratio = theirs.seconds / ours.seconds
        report(f"{what}, against {peer}", ratio, at_least=target, detail=detail)


def large(extension, size=LARGE):
    file = WORK / f"large.{extension}"
    if not file.exists():
        with building(file) as draft, draft.open("wb") as output:
            if extension == "nt":
                output.writelines(blocks(size))
            elif extension == "nq":
                for number, block in enumerate(blocks(size)):
                    output.write(block.replace(b" .\n", b" <http://example.org/g/%d> .\n" % number))
            else:
                triples = islice(ox.parse(path=large("nt"), lenient=True), size)
                syntax = ox.RdfFormat.from_extension(extension)
                ox.serialize(triples, output, syntax, prefixes=PREFIXES)
    return file


def compressed():
    file = WORK / "huge.nt.gz"
    if not file.exists():
        with building(file) as draft, igzip.open(draft, "wb", compresslevel=1) as output:
            output.writelines(blocks(HUGE))
    return file


def blocks(size):
    """`size` lines of N-Triples."""
    for copy in count():
        with seed().open("rb") as text:
            while block := list(islice(text, min(size, 100_000))):
                size -= len(block)
                yield b"".join(block).replace(COPY.encode(), b"%d" % copy)
        if not size:
            return


def seed():
    """The real dumps that a strict parser reads, with a mark where each copy's number goes."""
    file = WORK / "seed.txt"
    if not file.exists():
        names = [row["file"] for row in dump_sources() if row["parse"] == "strict"]
        with building(file) as draft, draft.open("w", encoding="utf-8") as output:
            for dump in (DumpFile(DUMPS / name, name) for name in names):
                for subject, predicate, value, _ in read_quads(dump, Settings()):
                    value = value if predicate.value == RDF + "type" else marked(value)
                    output.write(f"{marked(subject)} {predicate} {value} .\n")
    return file


def marked(term):
    text = str(term)
    if isinstance(term, ox.NamedNode):
        return f"{text[:-1]}{COPY}>"
    return f'"{COPY}{text[1:]}' if isinstance(term, ox.Literal) else text + COPY


if __name__ == "__main__":
    main()
