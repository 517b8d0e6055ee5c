"""A catalogue of any number of real-shaped dumps, cut from the real ones.

Each is a connected piece of one real dump, of 500 to 50,000 triples. Its resources and a fifth of
its properties move to a host of its own, while their names and their links to outside stay. So the
pieces of one dump share many things, under other IRIs, and each links to an earlier one.
"""

import random
import re
from collections import Counter, defaultdict, deque
from itertools import islice
from pathlib import PurePath

from isal import igzip

from benchmarks.harness import DUMPS, WORK, building, dump_sources
from lodkin.publish.turtle import HEADER, Term, statement
from lodkin.read.documents import read_quads
from lodkin.read.files import DumpFile
from lodkin.settings import Settings

_SMALLEST, _LARGEST = 500, 50_000
#: Of each real dump.
_TRIPLES_READ = 250_000
_HOST = re.compile(r"<(https?://[^/>]*/?)?|")


def sliced_catalogue(size):
    file = WORK / f"slices-{size}" / "catalogue.ttl"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        names = [row["file"] for row in dump_sources() if row["parse"] == "strict"]
        with building(file) as draft, draft.open("w", encoding="utf-8") as output:
            output.write(HEADER)
            for first, name in enumerate(names):
                output.writelines(_cut(name, range(first, size, len(names)), file.parent))
    return file


def _cut(name, numbers, folder):
    """Write pieces of one real dump into `folder`, and give the catalogue's entry for each."""
    facts, chance = defaultdict(list), random.Random(name)
    quads = read_quads(DumpFile(DUMPS / name, name), Settings())
    for subject, predicate, value, _ in islice(quads, _TRIPLES_READ):
        facts[str(subject)].append((str(predicate), str(value)))
    properties = sorted({p for said in facts.values() for p, _ in said if "w3.org" not in p})
    [(home, _)] = Counter(filter(None, map(_host, facts))).most_common(1)
    resources = [subject for subject in facts if _host(subject) == home]
    for position, number in enumerate(numbers):
        piece = _piece(facts, _SMALLEST * (_LARGEST / _SMALLEST) ** chance.random(), chance)
        neighbour = chance.choice(numbers[: position or 1])
        moved = {
            subject: _moved(subject, number if subject in piece else neighbour)
            for subject in resources
        }
        moved |= {p: _moved(p, number) for p in chance.sample(properties, len(properties) // 5)}
        with igzip.open(folder / f"{number}.nt.gz", "wt", encoding="utf-8") as output:
            for subject, said in piece.items():
                for fact in said:
                    output.write(" ".join(moved.get(t, t) for t in (subject, *fact)) + " .\n")
        topic = PurePath(name).name.partition(".")[0].replace("-", " ")
        listed = {"dcterms:title": f"{topic} {number}", "void:dataDump": Term(f"<{number}.nt.gz>")}
        yield statement(Term(f"<http://data{number}.example/void>"), "void:Dataset", listed)


def _piece(facts, triples, chance):
    """The facts of the subjects that a breadth-first search meets, from random starts."""
    piece, starts, queue = {}, chance.sample(list(facts), len(facts)), deque()
    while triples > 0 and (queue or starts):
        subject = queue.popleft() if queue else starts.pop()
        if subject in facts and subject not in piece:
            piece[subject] = facts[subject]
            triples -= len(facts[subject])
            queue.extend(value for _, value in facts[subject])
    return piece


def _host(term):
    return _HOST.match(term)[0]


def _moved(iri, number):
    return f"<http://data{number}.example/{iri.removeprefix(_host(iri))}"
